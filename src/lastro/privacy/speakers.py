"""The label that opens each turn of a normalised chat: `Cliente:`, `Atendente (Ana Lima):`, `Pessoa 2:`."""

import re

CUSTOMER, AGENT, UNKNOWN = "Cliente", "Atendente", "Pessoa"
LABEL = re.compile(rf"^(?P<role>{CUSTOMER}|{AGENT}|{UNKNOWN})(?: \((?P<name>[^()\n]+)\)| \d+)?: ?", re.M)
