# From the clone: docker build -f docs/Dockerfile -t twentyfour .
FROM python:3.12-slim AS build
COPY pyproject.toml README.md /source/
COPY bot /source/bot
COPY game /source/game
RUN pip wheel --no-deps --wheel-dir /wheels /source

FROM python:3.12-slim
COPY --from=build /wheels /wheels
RUN pip install --no-cache-dir /wheels/*.whl && install -d -o 1000 -g 1000 /data
USER 1000:1000
# The database, its backups and TopList.txt go in the working folder.
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=1m CMD ["twentyfour", "status"]
ENTRYPOINT ["twentyfour"]
