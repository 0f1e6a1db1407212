FROM python:3.11-slim AS build
WORKDIR /source
COPY requirements.txt constraints.txt ./
RUN python -m venv /opt/turnpost \
 && /opt/turnpost/bin/pip install --no-cache-dir -r requirements.txt -c constraints.txt
COPY . .
RUN /opt/turnpost/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --system --uid 900 turnpost && install -d -o turnpost -m 700 /data
COPY --from=build /opt/turnpost /opt/turnpost
ENV PATH=/opt/turnpost/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TURNPOST_DATA_DIR=/data \
    TURNPOST_HTTP=0.0.0.0:8000 \
    TURNPOST_SMTP=0.0.0.0:2525
USER turnpost
WORKDIR /data
VOLUME /data
EXPOSE 8000 2525 2424
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["turnpost", "serve", "--no-link"]
