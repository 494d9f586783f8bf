"""Drives `geoquery serve` with a real Parse client. Usage, from the repository's root: parse_rest_client.py GEOQUERY"""

import os
import subprocess
import sys


def check(name: str, actual: object, expected: object) -> None:
    if actual != expected:
        sys.exit(f"{name}: expected {expected!r}, got {actual!r}")
    print(f"ok  {name}")


def drive(url: str) -> None:
    # The client reads its server's address as it is imported, and would otherwise use a public host.
    os.environ["PARSE_API_ROOT"] = url
    os.environ["no_proxy"] = "*"
    from parse_rest import connection, core
    from parse_rest.datatypes import GeoPoint, Object

    check("the client talks to loopback", connection.API_ROOT.startswith("http://127.0.0.1:"), True)
    connection.register("app", "unused")
    cafes, drinks, reviews = (Object.factory(name).Query for name in ("Cafe", "Drink", "Review"))

    def point(latitude: float, longitude: float) -> dict[str, object]:
        return {"__type": "GeoPoint", "latitude": latitude, "longitude": longitude}

    def inside(shape: dict[str, object]) -> list[str]:
        return sorted(cafe.objectId for cafe in cafes.filter(location=shape))

    nearest = cafes.filter(location__nearSphere=GeoPoint(47.01, 8.01)).limit(3)
    check("near", [cafe.name for cafe in nearest], ["Blue Kettle", "Gull & Grind", "Drip Corner"])
    check("a GeoPoint", (nearest[0].location.latitude, nearest[0].location.longitude), (47.011, 8.012))
    check("a box", inside({"$within": {"$box": [point(47.02, 8.04), point(47.03, 8.05)]}}), ["c2"])
    triangle = [point(47.03, 8.01), point(47.03, 8.03), point(47.04, 8.02)]
    check("a polygon", inside({"$geoWithin": {"$polygon": triangle}}), ["c3"])
    review = reviews.filter(objectId="v3").select_related("cafe").get()
    # vars() sees only what the reply held, where an attribute would be fetched on demand.
    check("an include", vars(vars(review)["cafe"]).get("name"), "Copper Spoon")
    menu = drinks.filter(menu__relatedTo=nearest[0]).order_by("name")
    check("a relation", [drink.name for drink in menu], ["Espresso", "Flat white", "Green tea"])
    check("a count", cafes.all().count(), 10)
    with connection.SessionToken("r:bob"):
        check("a count for a user with a role", cafes.all().count(), 12)
    try:
        Object.factory("Cafe")(name="New").save()
    except core.ParseError as error:
        check("a write is refused", '"code":119' in str(error), True)
    else:
        sys.exit("a write was accepted")


def main() -> None:
    command = [sys.argv[1], "serve", "Specs/apps/cafes", "--app-id", "app", "--triggers", "none", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline() if server.stderr else ""
            if not line.startswith("listening on http://127.0.0.1:"):
                sys.exit(f"the server did not start: {line}")
            drive(line.split()[-1])
        finally:
            server.terminate()
    check("the server stops cleanly", server.returncode, 0)


if __name__ == "__main__":
    main()
