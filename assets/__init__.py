"""Styles, page templates, browser modules, messages and lesson text."""
