"""An import-linter contract: the modules that one module can reach are exactly those of a list."""

from importlinter import Contract, ContractCheck, fields, output


class Trusted(Contract):
    door = fields.StringField()
    modules = fields.ListField(subfield=fields.StringField())

    def check(self, graph, verbose):
        reached = {self.door, *graph.find_upstream_modules(self.door)}
        faults = [" -> ".join(graph.find_shortest_chain(self.door, name)) for name in reached - set(self.modules)]
        faults += [f"{name} is listed, but not needed" for name in set(self.modules) - reached]
        return ContractCheck(kept=not faults, metadata={"faults": sorted(faults)})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault)
