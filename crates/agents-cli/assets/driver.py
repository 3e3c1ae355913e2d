"""Runs agents-cli many times for the price of one import.

Gatewright starts this in the CLI's own interpreter and sends one JSON request a line. Each
command runs in a fork, through the CLI's real entry point, so nothing carries over.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from typing import Any, NoReturn

import click

PACKAGE = "google.agents.cli"
MAIN = f"{PACKAGE}.main"
# What the CLI imports on the way to any command once an extension is installed.
ON_THE_WAY = (
    "_output",
    "_skills_check",
    "extension._loader",
    "extension._overrides",
    "scaffold.utils.version",
)

Json = dict[str, Any]


def describe_parameter(parameter: click.Parameter) -> Json:
    is_option = isinstance(parameter, click.Option)
    default = parameter.default
    # Text in place of the default means that it depends on the machine or the project.
    if isinstance(getattr(parameter, "show_default", None), str):
        default = None
    variables = parameter.envvar or []
    return {
        "name": parameter.name,
        "names": parameter.opts if is_option else [],
        "opposites": parameter.secondary_opts,
        "type": parameter.type.name,
        "is_flag": getattr(parameter, "is_flag", False),
        "multiple": parameter.multiple,
        "choices": [str(choice) for choice in getattr(parameter.type, "choices", [])],
        "default": str(default) if isinstance(default, str | int | float) else None,
        "variables": [variables] if isinstance(variables, str) else list(variables),
        "help": getattr(parameter, "help", None) or "",
    }


def leaves(group: click.Group, prefix: str) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in sorted({*group.list_commands(context), *getattr(group, "hidden_commands", ())}):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from leaves(command, f"{prefix}{name}.")
        elif command is not None:
            yield f"{prefix}{name}", command


def describe() -> Json:
    entry = importlib.import_module(MAIN)
    names: dict[click.Command, list[str]] = {}
    for name, command in leaves(entry.main, ""):
        names.setdefault(command, []).append(name)
    commands = [
        {
            "names": aliases,
            "summary": command.get_short_help_str(200),
            "module": getattr(command.callback, "__module__", MAIN),
            "parameters": [describe_parameter(parameter) for parameter in command.params],
        }
        for command, aliases in names.items()
    ]
    # The walk left marks on the CLI's objects. Its slow dependencies can stay loaded.
    for module in [module for module in sys.modules if module.startswith(PACKAGE)]:
        del sys.modules[module]
    return {"version": entry.__version__, "source": entry.__file__, "commands": commands}


def preload(modules: list[str]) -> Json:
    for module in [MAIN, *modules, *(f"{PACKAGE}.{module}" for module in ON_THE_WAY)]:
        # Another release may lack one, which costs only time.
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    gc.freeze()
    return {}


def become_cli(request: Json) -> NoReturn:
    code = 1
    try:
        os.setpgid(0, 0)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for stream, path in ((1, request["stdout"]), (2, request["stderr"])):
            os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), stream)
        signal.alarm(request["seconds"])
        os.chdir(request["folder"])
        os.environ.update(request["variables"])
        sys.argv = [request["program"], *request["arguments"]]
        importlib.import_module(MAIN).main(prog_name="agents-cli")
    except SystemExit as ending:
        code = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


def run(request: Json) -> Json:
    child = os.fork()
    if child == 0:
        become_cli(request)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with contextlib.suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    return {"code": code if code >= 0 else 128 - code}


def serve() -> None:
    # Whatever an import prints must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in os.fdopen(os.dup(0)):
        match json.loads(line):
            case {"run": request}:
                reply = run(request)
            case {"preload": modules}:
                reply = preload(modules)
            case _:
                reply = describe()
        sys.stdout.flush()
        print(json.dumps(reply), file=replies, flush=True)
    os._exit(0)


if __name__ == "__main__":
    serve()
