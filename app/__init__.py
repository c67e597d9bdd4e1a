"""The web app. Data flows one way: link or control → settings → es_core → frame → figure."""
