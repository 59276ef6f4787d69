"""ask.py MODULE QUESTION prints icepool's means, and the CPU time that they took after the imports."""
import importlib
import sys
import time

question = getattr(importlib.import_module(sys.argv[1]), sys.argv[2])
sys.setrecursionlimit(10000)
start = time.process_time()
means = [float(mean) for mean in question()]
print(f'{{"seconds": {time.process_time() - start}, "means": {means}}}')
