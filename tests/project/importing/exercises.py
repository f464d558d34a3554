"""Exercises as teachers write them: a solution, and tests that pass on it under plain pytest."""

SHOP = '''
import asyncio, enum, random, sys, time, warnings
from collections import namedtuple

TAX = 0.2
Pair = namedtuple("Pair", "a b")

class Size(enum.Enum):
    SMALL = 1

class Empty(ValueError):
    pass

class Cart:
    def __init__(self, *prices):
        self.prices = list(prices)
    def add(self, price):
        if price <= 0:
            raise Empty("none", price)
        self.prices.append(price)
    def total(self):
        return sum(self.prices) + self.fee()
    def fee(self):
        return 0
    def __len__(self):
        return len(self.prices)
    def __eq__(self, other):
        return isinstance(other, Cart) and self.prices == other.prices

def shelves(n):
    return [[0] * n for _ in range(n)]

def gross(net):
    """
    >>> gross(10)
    12.0
    """
    return net + net * TAX

def pair(n):
    return Pair(n + 1, "b")

def evens(limit):
    yield from range(0, limit, 2)

def sort(items):
    items.sort()

def apply(function, n):
    return function(n) + 1

def age(since):
    return time.time() - since

def dice(n):
    return [random.randint(1, 6) for _ in range(n)]

def old(n):
    if n > 1:
        warnings.warn("old", DeprecationWarning)

async def later(n):
    await asyncio.sleep(0)
    return n * 2

def greet():
    print("Hello", input("Name? "))

def double(source, target):
    with open(source) as one, open(target, "w") as other:
        other.write(one.read() * 2)

def log(line, lines=None):
    lines = [] if lines is None else lines
    lines.append(line)
    return lines

def test_of_their_own():
    pass

if __name__ == "__main__":
    print(gross(int(sys.argv[1]) * int(input())))
'''

TESTS = """
import asyncio, doctest, inspect, random, subprocess, sys, unittest
from pathlib import Path
from unittest import mock
import pytest
import shop
from shop import Cart, Empty, Size, apply, dice, evens, gross, pair, shelves

@pytest.fixture
def student():
    return "Bo"

@pytest.mark.parametrize(("net", "wanted"), [(0, 0), (5, 6)])
def test_values(net, wanted):
    assert gross(net) == pytest.approx(wanted)

def test_objects(cart):
    cart.add(2)
    assert isinstance(cart, Cart) and len(cart) == 2 and cart.total() == 3
    assert cart == Cart(1, 2) and cart != Cart()

def test_named_tuples_and_enums():
    assert pair(1) == (2, "b") and pair(1).b == "b" and list(Size) == [Size.SMALL]

class TestErrors(unittest.TestCase):
    def test_errors(self):
        with self.assertRaises(Empty) as caught:
            Cart().add(0)
        self.assertEqual(caught.exception.args, ("none", 0))

def test_first_log():
    assert shop.log(1) == [1]

def test_second_log():
    assert shop.log(2) == [2]

def test_rows():
    rows = shelves(2)
    rows[0][0] = 1
    assert rows == [[1, 0], [0, 0]]

def test_in_place():
    shop.sort(items := [2, 1])
    assert items == [1, 2]

def test_mock():
    assert apply(function := mock.Mock(return_value=4), 3) == 5
    function.assert_called_once_with(3)

def test_patch(monkeypatch):
    monkeypatch.setattr("time.time", lambda: 7)
    with mock.patch("shop.TAX", 1):
        assert shop.age(2) == 5 and gross(3) == 6

def test_subclass():
    class Dear(Cart):
        def fee(self): return 9
    assert Dear(1).total() == 10

def test_doctest():
    assert doctest.testmod(shop) == (0, 1)

def test_inspect():
    assert inspect.isgeneratorfunction(evens) and "yield" in inspect.getsource(evens)
    assert list(evens(5)) == [0, 2, 4] and "def evens" in Path(shop.__file__).read_text()

def test_seed():
    random.seed(3)
    assert dice(3) == [2, 5, 5]

def test_warns():
    with pytest.warns(DeprecationWarning):
        shop.old(2)

def test_asyncio():
    assert asyncio.run(shop.later(3)) == 6

@pytest.mark.asyncio
async def test_awaiting():
    assert await shop.later(4) == 8

def test_console(student, capsys):
    with mock.patch("builtins.input", side_effect=[student]):
        shop.greet()
    assert capsys.readouterr().out == "Hello Bo\\n"

def test_files(tmp_path):
    shop.double(Path(__file__).with_name("prices.txt"), tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "1212"

def test_program():
    done = subprocess.run([sys.executable, "shop.py", "5"], input=b"2", capture_output=True)
    assert done.stdout.strip() == b"12.0"

def test_shell():
    assert subprocess.getoutput(f'echo 1| "{sys.executable}" shop.py 5') == "6.0"
"""
CONFTEST = "import pytest\nfrom shop import Cart\n@pytest.fixture\ndef cart(): return Cart(1)"
FILES = {"shop.py": SHOP, "test_shop.py": TESTS, "conftest.py": CONFTEST, "prices.txt": "12"}
