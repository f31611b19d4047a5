import unittest


class Sums(unittest.TestCase):
    def test_one(self):
        self.assertEqual(sum([1]), 1)
