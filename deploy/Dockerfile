# From the project's root: docker build -f deploy/Dockerfile -t playhall .
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/playhall \
    && /opt/playhall/bin/pip install --no-cache-dir --constraint /source/deploy/requirements.txt "/source[timelock]"

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin playhall \
    && install -d -o playhall -g playhall -m 0700 /data
COPY --from=build /opt/playhall /opt/playhall
ENV PATH=/opt/playhall/bin:$PATH PLAYHALL_DATA=/data PLAYHALL_MONITOR=127.0.0.1:9090
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['PLAYHALL_MONITOR'].rpartition(':')[2] + '/healthz', timeout=4)"]
ENTRYPOINT ["playhall"]
CMD ["serve"]
