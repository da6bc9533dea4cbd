import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print(json.dumps({"id": message["id"], "protocol": 1}), flush=True)
    elif message["type"] == "ask":
        legal = message["view"]["legal"]
        print(json.dumps({"id": message["id"], "move": legal[len(legal) // 2]}), flush=True)
