"""One function per user task: the only place where the store meets computation."""
