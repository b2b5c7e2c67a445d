from tests.product import wait_for

ALL_RESULTS = [0, 1, 2, 3]


def logged(job, word):
    """The numbers in the job's log lines that start with the word."""
    return [int(line.text.split()[1]) for line in job.log.filter(text__startswith=f"{word} ")]


def reaches(job, **fields):
    wait_for(type(job).objects.filter(pk=job.pk, **fields).exists)
    job.refresh_from_db()
    return job
