"""Writes small SSIS packages, in the XML of 2012 and later or of 2008."""

import itertools
from dataclasses import dataclass, field
from xml.sax.saxutils import escape, quoteattr

CODES = {"i4": 3, "i8": 20, "ui8": 21, "r8": 5, "cy": 6, "numeric": 131, "str": 129, "wstr": 130, "bool": 11}
CODES |= {"date": 7, "dbDate": 133, "dbTime": 134, "dbTimeStamp": 135, "dbTimeStampOffset": 146, "bytes": 128}
CRLF = "_x000D__x000A_"


def attributes(values, prefix=""):
    return "".join(f" {prefix}{name}={quoteattr(str(value))}" for name, value in values.items())


def properties(**values):
    items = "".join(f'<property name="{name}">{escape(str(value))}</property>' for name, value in values.items())
    return f"<properties>{items}</properties>"


def delimited(*columns, delimiter="_x002C_", end=CRLF):
    """Each column is "Name" or "Name:type". A numeric has two decimals."""
    ends = [delimiter] * (len(columns) - 1) + [end]
    return [
        _column(column, ColumnType="Delimited", ColumnDelimiter=mark, MaximumWidth=50, TextQualified=True)
        for column, mark in zip(columns, ends, strict=True)
    ]


def fixed(**widths):
    return [_column(column, ColumnDelimiter="", ColumnWidth=width) for column, width in widths.items()]


def _column(column, **settings):
    name, _, kind = column.partition(":")
    return {"ObjectName": name, "DataType": CODES[kind or "str"], "DataScale": 2 * (kind == "numeric"), **settings}


@dataclass
class Package:
    old: bool = False
    locale: int = 1033
    parts: list = field(default_factory=list)
    components: list = field(default_factory=list)
    paths: list = field(default_factory=list)
    lineages: dict = field(default_factory=dict)
    ids: itertools.count = field(default_factory=itertools.count)

    def element(self, name, settings, inside=""):
        if not self.old:
            return f"<DTS:{name}{attributes(settings, 'DTS:')}>{inside}</DTS:{name}>"
        values = {key: -value if isinstance(value, bool) else value for key, value in settings.items()}
        items = "".join(f'<DTS:Property DTS:Name="{k}">{escape(str(v))}</DTS:Property>' for k, v in values.items())
        return f"<DTS:{name}>{items}{inside}</DTS:{name}>"

    def listed(self, name, items):
        return "".join(items) if self.old else f"<DTS:{name}>{''.join(items)}</DTS:{name}>"

    def new_id(self):
        return str(next(self.ids)) if self.old else f"Package\\Flow.Items[{next(self.ids)}]"

    def identified(self, identity):
        return attributes({"id" if self.old else "refId": identity})

    def connect(self, columns, name="Orders", extra="", **settings):
        none = "<none>" if self.old else "_x003C_none_x003E_"
        usual = {"Format": "Delimited", "LocaleID": 1033, "CodePage": 1252, "TextQualifier": none}
        listed = self.listed("FlatFileColumns", [self.element("FlatFileColumn", column) for column in columns])
        inner = self.element("ConnectionManager", {**usual, "HeaderRowDelimiter": CRLF, **settings}, listed)
        outer = {"CreationName": "FLATFILE", "ObjectName": name, "DTSID" if self.old else "refId": f"{{{name}}}"}
        self.manager = self.element("ConnectionManager", outer, f"{extra}<DTS:ObjectData>{inner}</DTS:ObjectData>")
        self.parts.append(self.listed("ConnectionManagers", [self.manager]))
        self.columns = columns
        return self

    def variable(self, name, code, value, **settings):
        inside = f'<DTS:VariableValue DTS:DataType="{code}">{escape(value)}</DTS:VariableValue>'
        self.parts.append(self.element("Variable", {"Namespace": "User", "ObjectName": name, **settings}, inside))

    def component(self, name, kind, after, inside, input_columns=""):
        """The older class ids are GUIDs, so a component must be known by what it holds."""
        identity = self.new_id()
        if after is not None:
            self.paths.append(f"<path{attributes({'startId': after, 'endId': identity})}/>")
            inside += f"<inputs><input{self.identified(identity)}>{input_columns}</input></inputs>"
        settings = {"name": name, "componentClassID": "{0-0}" if self.old else f"Microsoft.{kind}"}
        self.components.append(f"<component{attributes(settings)}>{inside}</component>")

    def output(self, inside="", **settings):
        identity = self.new_id()
        return identity, f"<output{self.identified(identity)}{attributes(settings)}>{inside}</output>"

    def new_column(self, name, inside="", **settings):
        self.lineages[name] = self.new_id()
        settings = {"name": name, "lineageId": self.lineages[name], **settings}
        return f"<outputColumn{attributes(settings)}>{inside}</outputColumn>"

    def source(self, retain_nulls=False, names=None, **settings):
        """`names` has the columns that it selects, with their new names."""
        inside = ""
        for name, new_name in (names or {each["ObjectName"]: each["ObjectName"] for each in self.columns}).items():
            external = self.new_id()
            inside += self.new_column(new_name, externalMetadataColumnId=external, **settings)
            inside += f'<externalMetadataColumn{self.identified(external)} name="{name}"/>'
        identity, output = self.output(inside)
        link = '<connections><connection connectionManagerID="{Orders}"/></connections>'
        self.component("Read", "FlatFileSource", None, properties(RetainNulls=retain_nulls) + link + output)
        return identity

    def expression(self, text, **more):
        """A column is written `<<Name>>`."""
        for name, lineage in self.lineages.items():
            text = text.replace(f"<<{name}>>", f"#{lineage}" if self.old else f"#{{{lineage}}}")
        return properties(Expression=text, **more)

    def derive(self, after, name, kind, text, **settings):
        expression, replaced, made = self.expression(text), "", ""
        if kind is None:
            replaced = f"<inputColumn{attributes({'lineageId': self.lineages[name]})}>{expression}</inputColumn>"
        else:
            made = self.new_column(name, expression, dataType=kind, **settings)
        identity, output = self.output(made)
        self.component("Derive", "DerivedColumn", after, output, replaced)
        return identity

    def split(self, after, default, settings=(), **conditions):
        outputs = {default: self.output(properties(IsDefaultOut="true"), name=default)}
        for order, (name, text) in reversed(list(enumerate(conditions.items()))):
            outputs[name] = self.output(self.expression(text, EvaluationOrder=order), name=name, **dict(settings))
        error = self.output(isErrorOut="true", name="Errors")[1]
        self.component("Route", "ConditionalSplit", after, "".join(xml for _, xml in outputs.values()) + error)
        return {name: identity for name, (identity, _) in outputs.items()}

    def load(self, *outputs):
        for output in outputs:
            self.component("Load", "OLEDBDestination", output, "")

    def __bytes__(self):
        flow = f"<components>{''.join(self.components)}</components><paths>{''.join(self.paths)}</paths>"
        task = self.element(
            "Executable", {"LocaleID": -1}, f"<DTS:ObjectData><pipeline>{flow}</pipeline></DTS:ObjectData>"
        )
        root = self.element("Executable", {"LocaleID": self.locale}, "".join(self.parts) + task)
        root = root.replace("Executable", 'Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts"', 1)
        return f'\ufeff<?xml version="1.0"?>\n{root}'.encode()
