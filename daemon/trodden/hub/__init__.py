"""A team's shared engine, after SurfLen (Fu, Budzik and Hammond, 2000).

`messages` is light, and is all that a member's side imports.
"""
