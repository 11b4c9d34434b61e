"""Loads the engine into this process, and answers its calls until the job is done."""

import contextlib
import ctypes
import enum
import faulthandler
import json
import os
import signal
import sys
from typing import Any, NoReturn

from .arrays import free_cached_memory
from .errors import why_skipped, with_traceback
from .kernel import Case, Kernel
from .managed import forbid_managed_memory


class Step(enum.IntEnum):
    """As PythonStep in engine/python/python_kernel.hpp."""

    OPEN = 0
    BIND = 1
    CALL = 2
    FETCH = 3
    READ = 4
    CLOSE = 5


CALL = int(Step.CALL)  # compared inside the timing, where an enum is slow
Callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_uint64, ctypes.c_void_p)


class Kernels:
    """The kernels that the engine has open, by its numbers for them."""

    def __init__(self) -> None:
        self.open: dict[int, Kernel] = {}
        self.paths: dict[int, str] = {}
        self.reply = ctypes.create_string_buffer(b"")

    def answer(self, step: int, number: int, data: int) -> int | None:
        try:
            if step == CALL:
                self.open[number].call()
                return None
            reply = self.take(step, number, data)
        except BaseException as error:  # sys.exit() too costs only its point
            if reason := why_skipped(error):
                reply = {"skipped": reason}
            else:
                reply = {"failed": with_traceback(error, self.paths.get(number, ""))}
        if reply is None:
            return None
        text = json.dumps(reply, ensure_ascii=False)
        self.reply = ctypes.create_string_buffer(text.encode(errors="replace"))
        return ctypes.addressof(self.reply)

    def take(self, step: int, number: int, data: int) -> dict[str, Any] | None:
        if step == Step.FETCH:
            self.open[number].fetch()
        elif step == Step.OPEN:
            case = Case(**json.loads(ctypes.string_at(data)))
            self.paths[number] = case.path
            self.open[number] = Kernel(case)
        elif step == Step.BIND:
            self.open[number].bind(**json.loads(ctypes.string_at(data)))
        elif step == Step.READ:
            return self.open[number].read(data)
        else:
            self.open.pop(number, None)
            if not self.open:
                free_cached_memory()
        return None


def serve(folder: str, program: str) -> NoReturn:
    job = sys.stdin.buffer.readline()
    print(flush=True)  # ends a line that a start-up script may have begun
    # The pipe is taken away from standard output, where a print() would garble it.
    pipe = os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    # After a crash, or the engine's alarm, these print where Python was before the process ends.
    faulthandler.enable(all_threads=False)
    faulthandler.register(signal.SIGALRM, all_threads=False, chain=True)
    forbid_managed_memory()

    engine = ctypes.CDLL(os.path.join(folder, "engine.so"))
    status = engine.warpfold_serve(os.fsencode(program), job, pipe, Callback(Kernels().answer))
    with contextlib.suppress(OSError, ValueError):
        sys.stderr.flush()
    os._exit(status)  # a thread that a kernel has left running must not keep the job waiting
