"""The jobs on a jigsaw: solve, count, possible and verify. `job.py` has their common steps.

A job is a generator. Each report that it yields is the one to give if the job stops right then.
Every report is a copy of a `template` report, with more fields filled in.
"""
