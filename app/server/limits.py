"""What one visitor may ask of the server. docs/deployment.md states the same figures."""

VISITORS_PER_PROCESS = 600
LINK_BYTES = 8_000
HEADER_BYTES = 128_000
WAITING_REQUESTS_PER_PAGE = 500

LANES = 32
# No page waits for more answers at once. A socket that does is read slowly.
UNANSWERED_ASKS = 16
ASK_BYTES = 4_096
# The ask travels as a string inside Bokeh's JSON, where escapes can double it.
FRAME_BYTES = 2 * ASK_BYTES + 1_024
ASKS_PER_SECOND = 75
# Asks held up by bad Wi-Fi arrive all at once.
ASK_BURST = 300

SILENT_SECONDS = 20
