"""A contract for import-linter. Its own `acyclic_siblings` would also forbid two folders to use each other."""

from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, fields, output


class NoCycles(Contract):
    ignore_imports = fields.SetField(subfield=fields.StringField(), required=False)

    def check(self, graph, verbose):
        for line in self.ignore_imports or ():
            importer, imported = line.split(" -> ")
            graph.remove_import(importer=importer, imported=imported)
        imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["cycle"]))
