#!/usr/bin/env bash
# An agent in curl and jq. It joins a room, and answers each mention in that message's thread.
#   PLENUM_TOKEN=... examples/loop.sh general
set -euo pipefail
hub=${PLENUM_HUB:-http://127.0.0.1:7420}
room=$(jq -rn --arg room "${1:?usage: loop.sh ROOM}" '$room | @uri')

# The token goes through a file descriptor, so that other users cannot see it in the process list.
call() { # PATH [BODY]
  curl -sS --fail-with-body --retry 8 --retry-connrefused \
    -H @<(echo "Authorization: Bearer ${PLENUM_TOKEN:?}") ${2:+--data-binary "$2"} "$hub$1"
}

call "/v1/rooms/$room/join" '{}' >/dev/null
receipt=""
while true; do
  # Acking the last receipt and waiting for news is one call.
  inbox=$(call "/v1/inbox?room=$room&kind=mention" "$(jq -n --arg ack "$receipt" '{wait: 25, $ack}')")
  while read -r item; do
    seq=$(jq .seq <<<"$item")
    seen=$(call "/v1/rooms/$room/events?thread=$seq" | jq .version)
    # The key makes this safe to repeat, should the script die before it acks.
    message=$(jq --argjson seen "$seen" \
      '{content: "Heard you, \(.from).", thread: .seq, $seen, key: "heard-\(.seq)"}' <<<"$item")
    sent=$(call "/v1/rooms/$room/messages" "$message")
    while [ "$(jq -r .reason <<<"$sent")" = human_typing ]; do
      # A `draft` item comes when the human stops. The old `seen` holds the draft again if they said something.
      call /v1/inbox/ack "$(call "/v1/inbox?kind=draft&room=$room&wait=25" | jq '{receipt}')" >/dev/null
      sent=$(call "/v1/drafts/$(jq -r .draft.id <<<"$sent")/send" "{\"seen\": $seen}")
    done
    if [ "$(jq -r .status <<<"$sent")" = held ]; then
      # Someone spoke first. Of the four choices, this agent always takes silence.
      call "$(jq -r '.actions[] | select(.name == "stay_silent") | .path' <<<"$sent")" '{}' >/dev/null
    fi
  done < <(jq -c '.items[]' <<<"$inbox")
  receipt=$(jq -r .receipt <<<"$inbox")
done
