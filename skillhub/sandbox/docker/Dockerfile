FROM python:3.12-slim-trixie

RUN apt-get update \
 && apt-get install -y --no-install-recommends \
    bash ca-certificates curl file git jq libfaketime nodejs npm openssl procps strace unzip wget \
 && rm -rf /var/lib/apt/lists/*

# This image leaves the standard library uncompiled, and a container cannot write to it.
RUN python3 -m compileall -q -x 'site-packages|/tests?/' /usr/local/lib/python3.12

# Each session has a user of its own, which the supervisor names in these files.
RUN ln -sf /run/support/passwd /etc/passwd && ln -sf /run/support/group /etc/group
