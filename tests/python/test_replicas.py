"""Two replicas behind nginx, with the configuration that docs/deploy.md shows."""

import concurrent.futures
import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import threading
import time
import urllib.request

ROUTE_PATH = "/route/v1/driving"
POINTS = [[24.941, 60.166], [24.952, 60.1741]]
NO_PROXY_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def send_request(port, path, body=None):
    data, headers = body and json.dumps(body).encode(), {"Content-Type": "application/json"}
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, headers)
    with NO_PROXY_OPENER.open(request, timeout=60) as response:
        return response.read().decode()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if condition():
                return
        time.sleep(0.02)
    raise TimeoutError


def wait_for_more_routes(port):
    def get_route_count():
        counts = re.findall(
            r'requests_total\{service="route".*\} (\d+)', send_request(port, "/metrics")
        )
        return sum(map(int, counts))

    threshold_count = get_route_count() + 100
    wait_until(lambda: get_route_count() > threshold_count)


def build_nginx_config(docs_directory, proxy_port, replica_ports):
    site_config = re.search(
        r"```nginx\n(.*?)```", (docs_directory / "deploy.md").read_text(), re.DOTALL
    )[1]
    site_config = re.sub(
        r":500([12])\b", lambda match: f":{replica_ports[int(match[1]) - 1]}", site_config
    )
    site_config, listener_count = re.subn(
        "listen 80;", f"listen 127.0.0.1:{proxy_port};", site_config
    )
    site_config = site_config.replace("server_name routes.example.org", "server_name 127.0.0.1")
    assert listener_count == 1 and all(f":{port} " in site_config for port in replica_ports)
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    http_config = (
        "".join(f"{kind}_temp_path {kind};" for kind in kinds) + "access_log off;" + site_config
    )
    # Distributions ship a default site, whose limits apply until the Host header is read.
    http_config += f"server {{ listen 127.0.0.1:{proxy_port} default_server; return 404; }}"
    return f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {http_config} }}"


def test_no_request_is_lost_while_a_replica_restarts(helsinki_map, docs_directory, tmp_path):
    proxy_port, *replica_ports = [find_free_port() for _ in range(3)]
    (tmp_path / "nginx.conf").write_text(
        build_nginx_config(docs_directory, proxy_port, replica_ports)
    )
    with contextlib.ExitStack() as stack:

        def start_process(port, *command):
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            wait_until(lambda: send_request(port, "/health"))
            return process

        def start_replica(port):
            return start_process(
                port, os.environ["WAYLINE"], "serve", helsinki_map, "--mmap", "--port", str(port)
            )

        replicas = [start_replica(port) for port in replica_ports]
        nginx = shutil.which("nginx") or "/usr/sbin/nginx"
        start_process(proxy_port, nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log")
        path = ROUTE_PATH + "/" + ";".join(f"{lon},{lat}" for lon, lat in POINTS)
        expected, stop_event = send_request(replica_ports[0], path), threading.Event()

        long_path = path + "?hints=" + "A" * 60_000 + ";"
        assert send_request(proxy_port, long_path) == expected

        def send_until_stopped(request):
            responses = set()
            while not stop_event.is_set():
                responses.add(send_request(proxy_port, *request))
            return responses

        pool = stack.enter_context(concurrent.futures.ThreadPoolExecutor())
        stack.callback(stop_event.set)
        futures = [
            pool.submit(send_until_stopped, request)
            for request in [(path,), (ROUTE_PATH, {"coordinates": POINTS})] * 2
        ]
        # Stop one replica gracefully with SIGTERM, then simulate a crash of the other with SIGKILL.
        for index, stop_process in enumerate([subprocess.Popen.terminate, subprocess.Popen.kill]):
            wait_for_more_routes(replica_ports[index])
            stop_process(replicas[index])
            replicas[index].wait()
            wait_for_more_routes(replica_ports[1 - index])
            start_replica(replica_ports[index])
            wait_for_more_routes(replica_ports[index])
        stop_event.set()
        assert all(future.result() == {expected} for future in futures)
