"""What column names say about their columns, in English and Chinese."""

import re
import unicodedata

from reportgen.data.naming import fold

_TOTAL = re.compile(
    "(grand|sub)?totals?|sum|mean|average|avg|median|std|stdev|min|max|count"
    "|合计|总计|小计|总和|汇总|平均值?|均值|标准差|最大值|最小值"
)
_LABELS = (
    re.compile("(class ?)?labels?|targets?|target class|(类别|分类|类)?标签|类标|标记|目标(变量)?"),
    re.compile("class|classes|y|species|diagnosis|outcome|survived|churn|类别|分类|品种|诊断(结果)?"),
    re.compile("(.* )?(label|class|target)( .*)?|category|type|result|quality|variety|种类|类型|结果|等级"),
)
_ID = re.compile(
    r"(.* )?(id|uuid|guid|identifier)|id .*|index|idx|level 0|unnamed 0|row ?(names?|num|number|no)"
    r"|.*(编号|序号|学号|工号|账号|身份证号?|手机号|姓名|(床|床位|住院|门诊|病历|病案|病例|档案|房间|座位|考|卡|单|流水)号)"
)
_LOOSE_ID = re.compile(
    r"(.* )?(no|nr|num|number|code|key|serial|phone)|row|sample|case|record"
    r"|(patient|subject|student|customer|user|passenger|sample|[psu](?=id))(id)?|.*(号|号码|编码|代码|样本)"
)
_INDIVIDUAL = re.compile(
    "(patient|subject|subj|person|participant|individual|speaker|writer|volunteer|student|customer|user|animal"
    "|donor|specimen) ?(id|no|nr|num|number|code|name)?|name|[psu]id"
    "|(患者|病人|被试|受试者|志愿者|说话人|用户|个体)(号|代码)?"
)
_DATE = re.compile(
    r"(.* )?(date|datetime|timestamp|dob|birthday|birthdate)|date .*|.*(日期|时间戳|生日|年月)"
)
_LOOSE_DATE = re.compile(r"(.* )?(time|day|dt|at|on|when|start|end|\w+ed)|.*(时间|日)")
_AMOUNT = re.compile(
    r"salary|income|wage|pay|price|cost|amount|value|revenue|sales|balance|count|total|population|mileage|distance"
    "|工资|薪|收入|价|额|费|量|数|人口|里程"
)


def label_rank(header: str) -> int | None:
    """0 for a name that only labels have, 1 for a usual name, 2 for one that features often have too."""
    return next((rank for rank, names in enumerate(_LABELS) if names.fullmatch(_words(header))), None)


def names_total(cell: str) -> bool:
    return _TOTAL.fullmatch(fold(cell).rstrip(":")) is not None


def names_identifier(header: str) -> bool:
    return _ID.fullmatch(_words(header)) is not None


def hints_identifier(header: str) -> bool:
    return _LOOSE_ID.fullmatch(_words(header)) is not None


def names_individual(header: str) -> bool:
    return _INDIVIDUAL.fullmatch(_words(header)) is not None


def names_date(header: str) -> bool:
    return _DATE.fullmatch(_words(header)) is not None


def hints_date(header: str) -> bool:
    return _LOOSE_DATE.fullmatch(_words(header)) is not None


def names_amount(header: str) -> bool:
    return _AMOUNT.search(_words(header)) is not None


def _words(header: str) -> str:
    """'PassengerId' and 'passenger_id' as 'passenger id'."""
    text = unicodedata.normalize("NFKC", header)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[\u4e00-\u9fff])(?=[A-Za-z])|[\W_]+", " ", text)
    return spaced.strip().casefold()
