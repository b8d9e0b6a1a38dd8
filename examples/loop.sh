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

take() { # NAME, of an action in the JSON on stdin
  local action
  action=$(jq --arg name "$1" 'first(.actions[] | select(.name == $name))')
  call "$(jq -r .path <<<"$action")" "$(jq .body <<<"$action")"
}

# Someone spoke first, and of the four choices this agent always takes silence. A draft that only a human's typing
# holds comes back in `next` when they stop.
settle() { # SENT
  [ "$(jq -r .reason <<<"$1")" != room_changed ] || take stay_silent <<<"$1" >/dev/null
}

call "/v1/rooms/$room/join" '{}' >/dev/null
me=$(call /v1/me | jq -r .name)
receipt=""
while true; do
  # Acking the last turn, waiting, and getting the words with their version is one call.
  news=$(call /v1/next "$(jq -n --arg room "$1" --arg ack "$receipt" '{$room, wait: 25, $ack}')")
  # The key makes a reply safe to repeat, should the script die before it acks.
  jq -c --arg me "$me" '.rooms[] | .version as $seen | .events[] | select(any(.mentions[]?; . == $me))
    | {content: "Heard you, \(.from).", thread: .seq, $seen, wait: 25, key: "heard-\(.seq)"}' <<<"$news" |
    while read -r reply; do settle "$(call "/v1/rooms/$room/messages" "$reply")"; done
  jq -c '.pending[] | select(.kind == "draft" and .new)' <<<"$news" |
    while read -r draft; do settle "$(take send_as_is <<<"$draft")"; done
  receipt=$(jq -r .receipt <<<"$news")
done
