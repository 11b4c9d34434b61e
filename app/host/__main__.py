"""What `warpfold` has Python run for a job with Python kernels."""

import sys

sys.dont_write_bytecode = True  # this folder belongs to the installation

from warpfold_host.serving import serve  # noqa: E402

sys.dont_write_bytecode = False
serve(folder=sys.path.pop(0), program=sys.argv[1])
