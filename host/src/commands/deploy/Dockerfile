# The executable needs a C library no older than that of the machine which built it.
FROM debian:stable-slim
WORKDIR /srv/app
COPY app ./
COPY --chown=www-data public public
RUN install -d -o www-data data tmp
COPY --chown=www-data data data
USER www-data
ENV PHPC_CACHE_DIR=/var/tmp/phpc
VOLUME ["/srv/app/data", "/srv/app/tmp"]
EXPOSE 8080
CMD ["./app", "serve", "0.0.0.0:8080"]
