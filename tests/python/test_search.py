"""The search for places and streets."""

import pytest
import wayline


def test_result_is_a_point_of_a_route(router):
    [street] = router.search("etelaesp", near=(24.94, 60.17), limit=1)
    assert (street.name, street.kind) == ("Eteläesplanadi", "street")
    [position] = router.search("60.175, 24.951")
    assert position.location == (24.951, 60.175)
    assert router.route(street.location, position.location).waypoints[0].name == street.name


def test_invalid_options_are_rejected(router):
    with pytest.raises(wayline.RequestError, match="`limit` is 0"):
        router.search("a", limit=0)
    with pytest.raises(TypeError, match="count"):
        router.search("a", count=1)
