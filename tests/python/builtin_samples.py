"""Small files for the built-in layouts, as lists of lines."""

ACH_HEADER = "101 011000015 1234567802703010930A094101FIRST BANK             ORCHARD LTD"


def ach_entry(code, cents, middle, account="4455", addenda=0):
    return f"6{code}011000015{account:17}{cents:010}{middle:39}{addenda}123456780000001"


def ach_totals(entries, advice):
    width, money = 20 if advice else 12, {True: 0, False: 0}
    details = [line for line in entries if line[0] == "6"]
    for line in details:
        money[int(line[2]) % 2 == 0 if advice else line[2] >= "5"] += int(line[27 if advice else 29 : 39])
    return f"{sum(int(line[3:11]) for line in details) % 10**10:010}{money[True]:0{width}}{money[False]:0{width}}"


def ach_file(entry_class, *batches, company="ORCHARD LTD"):
    advice = entry_class == "ADV"
    service = 280 if advice else 200
    lines = [ACH_HEADER]
    for number, entries in enumerate(batches, 7):
        end = f"12345678{number:07}"
        lines += [f"5{service}{company:36}9876543210{entry_class}WAGES           270302   1{end}", *entries]
        lines.append(f"8{service}{len(entries):06}{ach_totals(entries, advice)}".ljust(79) + end)
    entries = [line for batch in batches for line in batch]
    lines.append(f"9{len(batches):06}{len(lines) // 10 + 1:06}{len(entries):08}{ach_totals(entries, advice)}")
    return [line.ljust(94) for line in lines] + ["9" * 94] * (-len(lines) % 10)


PAYROLL = ach_file(
    "PPD",
    [
        ach_entry(22, 125050, "E-17           ADA QUINCE", addenda=1),
        "705MARCH".ljust(83) + "00010000001",
        ach_entry(27, 999, "E-18           BO MEDLAR"),
    ],
)
ADVICES = ach_file(
    "ADV",
    [f"6{code}011000015{'4455':15}{10**11 + code}011000015{'':30}0123456780610001" for code in (81, 82)],
)


STATEMENT = [
    "01,BANK,ORCHARD,270301,2400,1,,,2/",
    "02,ORCHARD,BANK,1,270228,,EUR,2/",
    "03,4455,,010,-100,,,100,700,2,D,2,0,300/",
    "88,1,400,400,50,1,V,270301,0900/",
    "16,142,300,S,100,200,0,B1,C1,Pears, ripe",
    "88,and boxed",
    "16,195,400,D,1,2,400,B2,,/",
    "16,475,50,Z/",
    "49,1400,7/",
    "98,1400,1,9/",
    "99,1400,1,11/",
]


METER = [
    "100,NEM12,202703020400,METERCO,SHOP",
    "200,6001234567,E1,1,E1,N1,M9,kWh,30,",
    f"300,20270301,{','.join(f'{n}.5' for n in range(48))},V,,,20270302031500,",
    "400,1,40,A,,",
    "400,41,48,S14,1,",
    "500,S,ORDER1,20270302031500,0042",
    "900",
]
