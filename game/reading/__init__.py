"""From a typed message to a verdict.

`cleaning`, `tokens` and `grammar` turn text into chains of equalities, and `tracing` follows those strictly. Most right
answers stop there. `rereading` settles the rest, with the help of `progress`, `talk` and `cost`.
"""
