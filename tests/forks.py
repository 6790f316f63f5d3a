"""Real processes that start at once: each is forked from one that has done the slow imports."""

import multiprocessing
import os
import runpy
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

context = multiprocessing.get_context("forkserver")
context.set_forkserver_preload(["tests.preloaded"])


class Fork:
    """`python -m MODULE ARGUMENTS`, to be used as a `subprocess.Popen` whose output is piped as text."""

    def __init__(self, module, *arguments, variables=None):
        environment = dict(os.environ) | (variables or {})
        (out, child_out), (err, child_err) = context.Pipe(duplex=False), context.Pipe(duplex=False)
        with out, child_out, err, child_err:
            self._process = context.Process(
                target=_run, args=(module, list(map(str, arguments)), environment, child_out, child_err)
            )
            self._process.start()
            self.stdout, self.stderr = (os.fdopen(os.dup(pipe.fileno())) for pipe in (out, err))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stdout.close()
        self.stderr.close()
        self.wait()

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self):
        self._process.join()
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self._process.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def communicate(self, timeout):
        with self, ThreadPoolExecutor(2) as readers:
            texts = readers.map(lambda stream: stream.read(), (self.stdout, self.stderr))
            self._process.join(timeout)
            if self.poll() is None:
                self.kill()
                raise TimeoutError(f"Still running after {timeout} s")
            return tuple(texts)


def _run(module, arguments, environment, out, err):
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__", alter_sys=True)
