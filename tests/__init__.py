import os
import sys

# Even where the environment says not to keep bytecode, or each process would compile all the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
