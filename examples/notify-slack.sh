#!/bin/sh
# Posts a notice to the Slack incoming webhook in SLACK_WEBHOOK_URL. Needs jq and curl.
#   plenum notify --exec examples/notify-slack.sh
set -eu

# Escaped, so that nobody's words become a link or a mention of the whole channel.
jq '{text: ([.title, .message, .link] | join("\n") | gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;"))}' |
  curl --fail --silent --show-error --output /dev/null -H 'Content-Type: application/json' --data-binary @- "$SLACK_WEBHOOK_URL"
