"""Positive and negative association rules between pages: PANAMA (Kazienko and Pilarczyk, 2008).

`thresholds` and `rules` are light enough for the host. The other modules import NumPy.
"""
