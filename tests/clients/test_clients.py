"""The HTTP API, tested with third-party OSRM clients and against its OpenAPI document."""

import os
import random
import re
import subprocess
from pathlib import Path

import jsonschema
import openapi_spec_validator
import pytest
import requests
import routingpy
import vroom

HELSINKI_PBF = Path(__file__).parents[2] / "data/helsinki.osm.pbf"
A, B, C = [24.941, 60.166], [24.952, 60.1741], [24.949, 60.167]


@pytest.fixture(scope="module")
def server_address():
    command = [os.environ["WAYLINE"], "serve", HELSINKI_PBF, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://(\S+)", server.stderr.readline())[1]
        server.terminate()


def test_routingpy_gets_routes_and_matrices(server_address):
    client = routingpy.OSRM(f"http://{server_address}")
    route = client.directions([A, C, B], steps=True, annotations=True, radiuses=[500, 500, 500])
    assert route.geometry[0] == pytest.approx(A, abs=1e-3)
    assert route.geometry[-1] == pytest.approx(B, abs=1e-3)
    for geometries in ["polyline6", "geojson"]:
        [reencoded_route] = client.directions([A, C, B], geometries=geometries, alternatives=True)
        assert reencoded_route.geometry[0] == pytest.approx(route.geometry[0], abs=1e-5)

    matrix = client.matrix([A, C, B], sources=[0], destinations=[1, 2])
    assert matrix.durations[0][1] == pytest.approx(client.directions([A, B]).duration, abs=1)
    with pytest.raises(routingpy.exceptions.RouterApiError, match="NoSegment"):
        client.directions([A, [0, 0]])


def test_pyvroom_solves_a_delivery_problem(server_address):
    def build_problem(locations):
        problem_input = vroom.Input(
            servers={"car": server_address}, router=vroom._vroom.ROUTER.OSRM
        )
        problem_input.add_vehicle(
            [vroom.Vehicle(id, start=A, end=A, capacity=[6]) for id in [1, 2]]
        )
        problem_input.add_job(
            [vroom.Job(id, location, delivery=[1]) for id, location in enumerate(locations)]
        )
        problem_input.set_geometry()
        return problem_input

    rng = random.Random(1)
    locations = [[rng.uniform(24.945, 24.952), rng.uniform(60.166, 60.170)] for _ in range(10)]
    solution = build_problem(locations).solve(exploration_level=2, nb_threads=1).to_dict()
    assert solution["summary"]["unassigned"] == 0
    assert len(solution["routes"]) == 2
    assert all(route["geometry"] and route["distance"] > 1000 for route in solution["routes"])

    with pytest.raises(Exception, match=r"near location \[5\.0+,6\.0+\]"):
        build_problem([B, [5.0, 6.0]]).solve(exploration_level=1, nb_threads=1)


@pytest.mark.parametrize(
    "service, options",
    [
        ("route", {"instructions": True, "annotations": True, "geometries": "geojson"}),
        ("table", {"annotations": ["distance"], "fallback_speed": 5, "radiuses": [None, 50]}),
        ("nearest", {"number": 2, "exclude": ["toll"]}),
        ("explore", {}),
        ("search", {"coordinates": [A], "query": "union", "limit": 3}),
        ("match", {"timestamps": [0, 300], "radiuses": [10, None], "steps": True}),
        ("trip", {"roundtrip": False, "source": "first"}),
        ("isochrone", {"coordinates": [A], "minutes": [1, 2]}),
    ],
)
def test_openapi_document_describes_requests_and_responses(server_address, service, options):
    document = requests.get(f"http://{server_address}/openapi.json").json()
    openapi_spec_validator.validate(document)
    body = {"coordinates": [A, B], **options}
    operation = document["paths"][f"/{service}/v1/{{profile}}"]["post"]
    jsonschema.validate(body, operation["requestBody"]["content"]["application/json"]["schema"])
    response = requests.post(f"http://{server_address}/{service}/v1/car", json=body).json()
    jsonschema.validate(
        response, {**document, "$ref": f"#/components/schemas/{service.title()}Reply"}
    )


def test_openapi_document_describes_the_grid_service(server_address):
    document = requests.get(f"http://{server_address}/openapi.json").json()
    body = {"costs": [[1, None], [3, 1]], "from": [0, 0], "to": [1, 1], "moves": 8}
    jsonschema.validate(body, {**document, "$ref": "#/components/schemas/GridRequest"})
    response = requests.post(f"http://{server_address}/grid", json=body).json()
    jsonschema.validate(response, {**document, "$ref": "#/components/schemas/GridReply"})
    assert [(trial["cost"], trial["settled"]) for trial in response["trials"]] == [(4, 3)] * 3


@pytest.mark.parametrize(
    ("overrides", "code", "phrase"),
    [
        ({"costs": [[1] * 257] * 256}, "TooBig", "65536"),
        ({"costs": []}, "InvalidValue", "0 by 0"),
        ({"costs": [[1, 1], [1]]}, "InvalidValue", "rows 0 and 1"),
        ({"costs": [[1, -1]]}, "InvalidValue", "cell 1,0"),
        ({"to": [2, 0]}, "InvalidValue", "outside the grid"),
        ({"moves": 6}, "InvalidValue", "4 or 8"),
        ({"move": 4}, "InvalidQuery", "unknown field"),
    ],
)
def test_invalid_grid_request_is_rejected(server_address, overrides, code, phrase):
    body = {"costs": [[1, 1]], "from": [0, 0], "to": [1, 0], **overrides}
    response = requests.post(f"http://{server_address}/grid", json=body)
    assert (response.status_code, response.json()["code"]) == (400, code)
    assert phrase in response.json()["message"]
