{# The styles of the Word file. Sizes are points; --word-template takes a school's instead. #}
{% set zh = presentation.lang == "zh" %}
{% set serif = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="宋体" w:cs="Times New Roman"' ~ (' w:hint="eastAsia"' if zh else "") ~ "/>" %}

{# `line` is the least distance between lines. An `indent` is in characters. #}
{% macro paragraph(name, base="Normal", size=none, bold=false, hei=false, mono=false, align=none, before=none, after=none,
                   line=none, indent=none, left=none, hanging=none, keep=false, outline=none, rules=[], next=none, own=false) %}
<w:style w:type="paragraph"{% if not base %} w:default="1"{% endif %}{% if own %} w:customStyle="1"{% endif %} w:styleId="{{ name|title|replace(' ', '')|replace('Toc', 'TOC') }}">
  <w:name w:val="{{ name }}"/>
  {% if base %}<w:basedOn w:val="{{ base }}"/>{% endif %}
  {% if next %}<w:next w:val="{{ next }}"/>{% endif %}
  <w:qFormat/>
  <w:pPr>
    {% if keep %}<w:keepNext/><w:keepLines/>{% endif %}
    {% if not base %}<w:widowControl/>{% endif %}
    {% if rules %}<w:pBdr>{% for side, gap in rules %}<w:{{ side }} w:val="single" w:sz="4" w:space="{{ gap }}" w:color="auto"/>{% endfor %}</w:pBdr>{% endif %}
    {% if line is not none and base %}<w:snapToGrid w:val="0"/>{% endif %}
    {% if [before, after, line]|reject("none")|list %}<w:spacing
      {%- if before is not none %} w:before="{{ (20 * before)|int }}"{% endif %}
      {%- if after is not none %} w:after="{{ (20 * after)|int }}"{% endif %}
      {%- if line is not none %} w:line="{{ (20 * line)|int }}" w:lineRule="atLeast"{% endif %}/>{% endif %}
    {% if hanging %}<w:ind w:left="{{ 20 * hanging }}" w:hanging="{{ 20 * hanging }}"/>
    {% elif indent is not none %}<w:ind w:left="{{ 20 * (left or 0) }}" w:firstLineChars="{{ 100 * indent }}" w:firstLine="{{ 240 * indent }}"/>{% endif %}
    {% if align %}<w:jc w:val="{{ align }}"/>{% endif %}
    {% if outline is not none %}<w:outlineLvl w:val="{{ outline }}"/>{% endif %}
  </w:pPr>
  <w:rPr>
    {% if mono %}<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/>{% elif hei %}<w:rFonts w:eastAsia="黑体"/>{% endif %}
    {% if bold and not zh %}<w:b/>{% endif %}
    {% if size %}<w:sz w:val="{{ (2 * size)|int }}"/><w:szCs w:val="{{ (2 * size)|int }}"/>{% endif %}
  </w:rPr>
</w:style>
{% endmacro %}
{% set small = 10.5 if zh else 10 %}

<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault><w:rPr>
      {{ serif|safe }}<w:sz w:val="{{ 24 if zh else 22 }}"/><w:szCs w:val="{{ 24 if zh else 22 }}"/><w:lang w:val="en-GB" w:eastAsia="zh-CN"/>
    </w:rPr></w:rPrDefault>
    <w:pPrDefault/>
  </w:docDefaults>
  {{ paragraph("Normal", none, line=20 if zh else 14.5) }}
  {{ paragraph("Body Text", align="both", after=2 if zh else 6, indent=2 if zh else none) }}
  {{ paragraph("First Paragraph", "BodyText", next="BodyText", own=true) }}
  {{ paragraph("Continued", "BodyText", indent=0, next="BodyText", own=true) }}
  {{ paragraph("Centred", "BodyText", indent=0, align="center", own=true) }}
  {{ paragraph("Compact", after=2, indent=0, own=true) }}
  {{ paragraph("Block Text", "BodyText", left=24, indent=0) }}
  {{ paragraph("Definition Term", bold=true, hei=true, indent=0, keep=true, own=true) }}
  {{ paragraph("Definition", left=24, indent=0, after=4, own=true) }}
  {% for size, before in [(16, 16), (14 if zh else 13, 12), (12 if zh else 11, 10), (12 if zh else 11, 8), (12 if zh else 11, 8)] %}
  {{ paragraph("heading " ~ loop.index, size=size, bold=true, hei=true, before=before, after=before / 2, indent=0, keep=true, outline=loop.index0, next="BodyText") }}
  {% endfor %}
  {{ paragraph("Report Kind", size=32 if zh else 15, hei=true, align="center", before=110 if doc.shows("cover") and not doc.document.logo else 24, after=28, indent=0, own=true) }}
  {{ paragraph("Title", size=20 if zh else 21, bold=true, hei=true, align="center", after=48 if doc.shows("cover") else 12, indent=0, rules=[("top", 14), ("bottom", 14)]) }}
  {{ paragraph("Subtitle", bold=true, hei=true, align="center", after=12, indent=0) }}
  {{ paragraph("Cover Field", size=14 if zh else 12, before=9, after=2, indent=0, own=true) }}
  {{ paragraph("TOC Heading", size=16, bold=true, hei=true, before=16, after=8, indent=0, keep=true) }}
  {{ paragraph("toc 1", bold=true, hei=true, before=2, line=15, indent=0) }}
  {{ paragraph("toc 2", line=14, left=20, indent=0) }}
  {{ paragraph("caption", size=small, align="center", line=13, indent=0) }}
  {{ paragraph("Image Caption", "Caption", before=4, after=10, own=true) }}
  {{ paragraph("Table Caption", "Caption", before=8, after=4, keep=true, own=true) }}
  {{ paragraph("Figure", align="center", before=8, line=12, indent=0, keep=true, own=true) }}
  {{ paragraph("Table Text", size=9 if zh else 9.5, before=1, after=1, line=12, indent=0, align="left", own=true) }}
  {{ paragraph("Equation", align="center", before=3, after=5, line=12, indent=0, own=true) }}
  {{ paragraph("Bibliography", size=small, after=3, line=13, hanging=24, align="left") }}
  {{ paragraph("Source Code", size=8, mono=true, before=6, after=8, line=9.5, indent=0, align="left", rules=[("top", 4), ("bottom", 4)], own=true) }}
  {{ paragraph("header", size=9, align="center", line=11, indent=0, rules=[("bottom", 2)]) }}
  {{ paragraph("footer", size=small, align="center", line=11, indent=0) }}
  <w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont"><w:name w:val="Default Paragraph Font"/></w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="VerbatimChar">
    <w:name w:val="Verbatim Char"/><w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:color w:val="00497A"/></w:rPr></w:style>
  <w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/></w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="Unruled"><w:name w:val="Unruled"/><w:basedOn w:val="TableNormal"/></w:style>
  <w:style w:type="table" w:customStyle="1" w:styleId="ThreeRules">
    <w:name w:val="Three Rules"/><w:basedOn w:val="TableNormal"/>
    <w:tblPr><w:tblBorders>
      {% for side in ("top", "bottom") %}<w:{{ side }} w:val="single" w:sz="10" w:space="0" w:color="auto"/>{% endfor %}
    </w:tblBorders></w:tblPr>
  </w:style>
</w:styles>
