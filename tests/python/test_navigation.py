"""Languages, voice instructions and banners."""

import pytest

START, END = (24.9410, 60.1660), (24.9520, 60.1741)


def test_steps_have_voice_instructions_and_banners(router):
    route = router.route(
        START, END, voice_instructions=True, banner_instructions=True, language="de"
    )
    steps = route.legs[0].steps
    last_voice = steps[-2].voice_instructions[-1]
    assert "Ziel erreicht" in last_voice.text
    assert last_voice.ssml == f"<speak>{last_voice.text}</speak>"
    assert [step.banner_instructions[0].maneuver for step in steps[:-1]] == [
        step.maneuver for step in steps[1:]
    ]
    assert not router.route(START, END, steps=True).legs[0].steps[0].voice_instructions


def test_imperial_units(router):
    steps = router.route(START, END, voice_instructions=True, units="imperial").legs[0].steps
    assert any(" feet, " in voice.text for step in steps for voice in step.voice_instructions)


def test_unknown_language_lists_the_known_ones(router):
    with pytest.raises(ValueError, match="de, en, es"):
        router.route(START, END, steps=True, language="fi")
