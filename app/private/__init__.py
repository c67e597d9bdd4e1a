"""Every use of an undocumented name of Panel or Bokeh. The browser's are in assets/js/private."""
