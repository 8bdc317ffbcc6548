"""The loops that Numba compiles.

They are plain Python that neither allocates nor raises, so their machine code needs nothing of
Numba's at run time: see `native`. Inner loops run over whole slices, which lets them use SIMD.
"""
