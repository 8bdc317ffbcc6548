"""Sites that their owner analyzes from access logs, each in a SQLite file of its own.

`logs` and `links` fill that file, `analysis` derives what verdicts need, and the modules beside
this one read the result. Only those, and `analysis.stored`, are light enough for the host.
"""
