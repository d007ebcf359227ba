import inspect
import typing

import pytest

import hedgerow as hr
from hedgerow.lazy import PROVIDERS, find


@pytest.mark.parametrize("method", PROVIDERS)
def test_what_is_handed_on_has_a_provider(method):
    assert inspect.isfunction(find(PROVIDERS[method]))


@pytest.mark.parametrize("function", [hr.load, hr.solve, hr.certify, hr.best_response, hr.play])
def test_public_calls_have_real_types(function):
    hints = typing.get_type_hints(function)
    assert hints.keys() == {*inspect.signature(function).parameters, "return"}
    assert typing.Any not in hints.values()
