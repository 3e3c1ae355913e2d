"""Runs one turn of a real host against a scripted model that asks for the given commands.

Usage: unshare --map-root-user --net python3 turn.py HOST PROGRAM COMMAND...
Prints the last request that the model received, which holds every tool result.
"""

import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

host, program, *commands = sys.argv[1:]
waiting = list(commands)
requests = []
home = Path.home()


def claude_events(command, number):
    if command:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Bash", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": command})}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    stop = {"stop_reason": "tool_use" if command else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini_events(command, _number):
    call = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}}
    content = {"role": "model", "parts": [call if command else {"text": "Done."}]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


def codex_events(command, number):
    if command:
        item = {"type": "function_call", "call_id": f"call_{number}", "name": "exec_command"}
        item["arguments"] = json.dumps({"cmd": command, "login": False})
    else:
        text = {"type": "output_text", "text": "Done."}
        item = {"type": "message", "role": "assistant", "content": [text]}
    response = {"id": f"resp_{number}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        # Hosts also ask for titles and summaries, without offering tools.
        is_turn = bool(request.get("tools"))
        if is_turn:
            requests.append(request)
        command = waiting.pop(0) if is_turn and waiting else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(command, len(requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def claude(url):
    os.environ.update(ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY="none")
    os.environ.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
    return ["-p", "Go.", "--permission-mode", "default", "--allowedTools", "Bash"]


def gemini(url):
    os.environ.update(GOOGLE_GEMINI_BASE_URL=url, GEMINI_API_KEY="none")
    os.environ.update(GEMINI_CLI_TRUST_WORKSPACE="true", GEMINI_CLI_NO_RELAUNCH="true")
    file = home / ".gemini/settings.json"
    settings = json.loads(file.read_text())
    settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
    settings["privacy"] = {"usageStatisticsEnabled": False}
    file.write_text(json.dumps(settings))
    return ["-m", "scripted", "-p", "Go.", "--allowed-tools", "run_shell_command"]


def codex(url):
    config = home / ".codex/config.toml"
    config.write_text(
        'model = "scripted"\nmodel_provider = "local"\n'
        "[analytics]\nenabled = false\n[features]\nplugins = false\n"
        f'[model_providers.local]\nname = "local"\nbase_url = "{url}"\nwire_api = "responses"\n'
    )
    with config.open("a") as file:
        for hook in codex_hooks():
            key, digest = json.dumps(hook["key"]), json.dumps(hook["currentHash"])
            file.write(f"[hooks.state.{key}]\ntrusted_hash = {digest}\n")
    return ["exec", "--skip-git-repo-check", "-s", "workspace-write", "Go."]


def codex_hooks():
    """The hooks that Codex has found, which its user would now trust in /hooks."""
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "app-server"], stdin=pipe, stdout=pipe, text=True) as server:

        def call(method, params):
            print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin)
            server.stdin.flush()
            answers = map(json.loads, server.stdout)
            return next(answer for answer in answers if answer.get("id") == method)["result"]

        call("initialize", {"clientInfo": {"name": "test", "version": "1"}})
        return call("hooks/list", {})["data"][0]["hooks"]


def raise_loopback():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en"))] == []
    set_flags, up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))


arguments, events = {
    "claude": (claude, claude_events),
    "gemini": (gemini, gemini_events),
    "codex": (codex, codex_events),
}[host]
raise_loopback()
model = ThreadingHTTPServer(("127.0.0.1", 0), Model)
threading.Thread(target=model.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{model.server_port}"
subprocess.run([program, *arguments(url)], stdout=sys.stderr, timeout=240, check=True)
assert not waiting, f"the host never asked for {waiting}"
print(json.dumps(requests[-1]))
