#!/usr/bin/env bash
# Posts the asks that have hung too long to a notification URL, such as an ntfy topic. Run it from cron:
#   */10 * * * *  PLENUM_TOKEN=OVERSEER_TOKEN examples/patrol.sh https://ntfy.example/team --older-than 30m
# Whom to call, and when, is this script's policy. The hub only shows what hangs.
set -uo pipefail
url=${1:?usage: patrol.sh URL [FLAGS OF plenum pending]}
shift

report=$(plenum pending "$@" 2>&1)
case $? in
  0) exit 0 ;;
  9) ;;
  # A hub that cannot be asked is worth a call too.
  *) report="The patrol failed: $report" ;;
esac
curl -sS --fail -H 'Content-Type: text/plain; charset=utf-8' --data-binary @- "$url" <<<"$report" >/dev/null
