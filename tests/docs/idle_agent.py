#!/usr/bin/env python3
"""Stands in for a coding client's ACP adapter, far enough for its resident to start."""

import json
import sys

for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") == "initialize":
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"protocolVersion": 1}}), flush=True)
