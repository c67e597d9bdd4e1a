"""Bokeh figures with empty, named sources, which frames fill in the browser."""
