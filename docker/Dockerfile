# The isoclique command line. compose.yaml pairs it with Neo4j's own image.
FROM python:3.15-slim

COPY . /tmp/isoclique
RUN pip install --no-cache-dir /tmp/isoclique && rm -rf /tmp/isoclique

# Any user id must work, so that files written to /data belong to the host's user.
RUN mkdir -m 1777 /cache /data
ENV HOME=/cache NUMBA_CACHE_DIR=/cache/numba MPLCONFIGDIR=/cache/matplotlib
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["isoclique"]
CMD ["--help"]
