//! Sheets as xlsx.

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use super::strings::game;
use super::{Desk, assert_has};

fn write(desk: &Desk, tabs: &[(&str, &[[&str; 2]])], more: impl FnOnce(&mut Workbook)) {
    let mut workbook = Workbook::new();
    for (name, rows) in tabs {
        workbook.add_worksheet().set_name(*name).unwrap().write_row_matrix(0, 0, rows.iter().copied()).unwrap();
    }
    more(&mut workbook);
    workbook.save(desk.path("ru.xlsx")).unwrap();
}

#[test]
fn every_cell_is_text_and_comes_back_as_it_was() {
    let desk = game();
    let texts = [" {1}\n\t_x0041_ \u{1}", "'=2", "3 March "];
    let rows = [["Our game", ""], ["", ""], ["ID", "Translation"], ["a", texts[0]], ["b", texts[1]], ["c", texts[2]]];
    write(&desk, &[("Read me", &[["Thank", "you"]]), ("Lines", &rows)], |_| {});
    assert_eq!(desk.run(0, "strings import game ru.xlsx --language ru").err, "");
    assert_eq!(desk.heard(" --language ru", "talk s"), ["[Ida]  1\n\t_x0041_ \u{1}", texts[1], texts[2]]);

    desk.run(0, "strings export game out.xlsx --language ru");
    let cells = calamine::open_workbook::<Xlsx<_>, _>(desk.path("out.xlsx")).unwrap().worksheet_range("ru").unwrap();
    assert!(cells.used_cells().all(|(.., cell)| matches!(cell, Data::String(_))));
    assert_eq!(cells[(3, 2)], "=1+1");
    let before = desk.snapshot("game");
    assert_has(&desk.run(0, "strings import game out.xlsx --language ru").out, "0 translations");
    assert_eq!(desk.snapshot("game"), before);
    desk.run(0, "strings export game out.xlsx --language ru");
}

#[test]
fn a_tab_for_another_language_is_passed_over() {
    let desk = game();
    let tab = |text| [["id", "translation"], ["c", text]];
    write(&desk, &[("de", &tab("Geh")), ("RU", &tab("Иди"))], |_| {});
    desk.run(0, "strings import game ru.xlsx --language ru");
    assert_eq!(desk.heard(" --language ru", "talk s")[2], "Иди");
    assert_has(&desk.run(1, "strings export game ru.xlsx --language ru").err, "a second tab");
    assert_has(&desk.run(1, "strings import game ru.xlsx --language pl").err, "its tab is for `de`, not for `pl`");
    write(&desk, &[("UI", &tab("Иди")), ("Story", &tab("Беги"))], |_| {});
    assert_has(&desk.run(1, "strings import game ru.xlsx --language ru").err, "otherwise on line 2 of ru.xlsx (UI)");
}

#[test]
fn what_a_spreadsheet_has_converted_is_remarked_on() {
    let desk = game();
    write(&desk, &[("Sheet1", &[["id", "translation"], ["a", ""], ["b", ""], ["c", ""]])], |workbook| {
        let (tab, date) = (workbook.worksheet_from_index(0).unwrap(), Format::new().set_num_format("d-mmm"));
        tab.write_datetime_with_format(1, 1, ExcelDateTime::from_ymd(2020, 3, 1).unwrap(), &date).unwrap();
        tab.write_formula(2, 1, Formula::new("=-oops").set_result("#NAME?")).unwrap();
        tab.write_number(3, 1, 7).unwrap().write(1_000_000, 16_000, "far away").unwrap();
    });
    let notes = desk.run(0, "strings import game ru.xlsx --language ru").err;
    for note in
        ["ru.xlsx:2:1: the translation of `a` was turned by the spreadsheet into a date", "`#NAME?`", "a number"]
    {
        assert_has(&notes, note);
    }
    assert_eq!(desk.heard(" --language ru", "talk s")[1..], ["=1+1", "7"]);
}

#[test]
fn another_kind_of_file_is_refused_by_name() {
    let desk = game();
    desk.write("ru.xlsx", "id,translation");
    assert_has(&desk.run(1, "strings import game ru.xlsx --language ru").err, "no xlsx file");
    assert_has(&desk.run(2, "strings export game ru.ods --language ru").err, ".xlsx or a .csv");
}
