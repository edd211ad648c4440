"""What the sidebar's buttons and keys ask of the workbench."""

from typing import TYPE_CHECKING, Any

from .intake import keep_upload

if TYPE_CHECKING:
    from .lab import Workbench


def carry_out(bench: Workbench, request: dict[str, Any], buffers: list[memoryview]) -> None:
    match request["kind"]:
        case "answer" if tuple(request["pair"]) == bench.question:  # Never for a pair that was not seen.
            bench.answer(request["reply"], bench.question)
        case "undo":
            bench.undo()
        case "remove" if [tuple(request["answer"])] == bench.answers[request["position"] :][:1]:
            bench.remove(request["position"])
        case "columns":
            bench.choose_columns(request["names"])
        case "open":
            bench.open(request["path"].strip().strip('"'))  # Windows copies paths with quotes.
            bench.sidebar.note = f"Opened {bench.data.name}: {len(bench.X):,} rows."
        case "upload":
            bench.open(path := keep_upload(request["name"], bytes(buffers[0])))
            bench.sidebar.note = f"Stored as {path}, and opened: {len(bench.X):,} rows."
        case "export":
            folder = bench.export()
            bench.sidebar.note = f"Wrote {', '.join(sorted(f.name for f in folder.iterdir()))} to {folder}."
