//! The one table of commands. Menus, toolbars, shortcuts and the palette all read it.

use egui::{Event, Key, KeyboardShortcut, Modifiers};
use throughline_schemas::id::Kind;

use crate::keyboard;
use crate::theme::icon;

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($menu:literal { $([$($name:ident $label:literal $icon:ident $(($modifiers:ident $key:ident))?,)*])* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Command { $($($($name,)*)*)* }

        /// Each menu's title, and its commands in groups.
        pub const MENUS: &[(&str, &[&[Command]])] = &[$(($menu, &[$(&[$(Command::$name),*]),*])),*];

        impl Command {
            pub fn label(self) -> &'static str {
                match self { $($($(Self::$name => $label,)*)*)* }
            }

            pub fn icon(self) -> &'static str {
                match self { $($($(Self::$name => icon::$icon,)*)*)* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $($($($(Self::$name => Some(KeyboardShortcut::new($modifiers, Key::$key)),)?)*)*)* _ => None }
            }
        }
    };
}

commands! {
    "File" {
        [
            NewProject "New project…" FOLDER_PLUS (CTRL N),
            OpenProject "Open project…" FOLDER_OPEN (CTRL O),
            Save "Save" FLOPPY_DISK (CTRL S),
        ]
        [
            ImportGltf "Import glTF…" DOWNLOAD_SIMPLE,
            ImportModel "Import model…" SHAPES,
            ImportAgain "Import the glTF file again" ARROWS_CLOCKWISE,
            ImportSound "Import sound…" SPEAKER_HIGH,
            ImportYarn "Import Yarn…" CHATS,
        ]
        [ExportBundle "Export bundle…" PACKAGE (CTRL B), ExportJson "Export JSON…" BRACKETS_CURLY,]
        [ExportIds "Export ids as constants…" CODE,]
        [ExportStrings "Export text to translate…" EXPORT, ImportStrings "Import translated text…" TRANSLATE,]
        [ExportScript "Export an actor's script…" MICROPHONE_STAGE, ImportVoice "Import recordings…" MICROPHONE,]
        [ExportBook "Export the book…" BOOK_OPEN_TEXT,]
        [CloseProject "Close project" X, Quit "Quit" SIGN_OUT (CTRL Q),]
    }
    "Edit" {
        [Undo "Undo" ARROW_COUNTER_CLOCKWISE (CTRL Z), Redo "Redo" ARROW_CLOCKWISE (CTRL_SHIFT Z),]
        [
            Cut "Cut" SCISSORS (CTRL X),
            Copy "Copy" COPY (CTRL C),
            Paste "Paste" CLIPBOARD (CTRL V),
            Duplicate "Duplicate" COPY_SIMPLE (CTRL D),
            Delete "Delete" TRASH (PLAIN Delete),
        ]
        [Rename "Rename" PENCIL_SIMPLE (PLAIN F2), SelectAll "Select all" SELECTION_ALL (CTRL A),]
        [FindText "Find and replace text" TEXT_AA (CTRL_SHIFT F),]
    }
    "Asset" {
        [
            NewLevel "New level…" MAP_TRIFOLD,
            NewPrefab "New prefab…" PACKAGE,
            NewTimeline "New timeline…" FILM_STRIP,
            NewQuest "New quest…" FLOW_ARROW,
            NewFlow "New flow…" ARROWS_SPLIT,
            NewMissions "New missions…" PUZZLE_PIECE,
            NewMinigame "New minigame…" TROPHY,
            NewDialogue "New dialogue…" CHATS,
            NewCharacter "New character…" USER,
            NewTranslation "New translation…" TRANSLATE,
            NewAgent "New agent…" ROBOT,
            NewCore "New core…" CPU,
            NewPart "New part…" WRENCH,
            NewBoard "New evidence board…" DETECTIVE,
            NewRuleSet "New rule set…" LIST_CHECKS,
            NewPlaytest "New playtest…" FLASK,
            NewDeclarations "New declarations…" LIST_BULLETS,
        ]
        [MakeCast "Make a cast of the speakers" USERS,]
        [StoryMap "Story map" GRAPH (CTRL M), ProgressChart "Progress chart" GIT_BRANCH (CTRL_SHIFT M), Variables "Variables, items and signals" TABLE (CTRL T),]
        [BrowsePrefabs "Browse the prefabs" PACKAGE, WorldMap "World map" GLOBE_HEMISPHERE_WEST,]
        [BrowseModels "Browse the models" SQUARES_FOUR, UseAsPlayer "Use the model as the player" PERSON_SIMPLE_WALK,]
    }
    "Level" {
        [
            MoveTool "Move" ARROWS_OUT_CARDINAL (PLAIN W),
            RotateTool "Rotate" ARROWS_CLOCKWISE (PLAIN E),
            ScaleTool "Scale" ARROWS_OUT_SIMPLE (PLAIN R),
            LocalAxes "Local axes" COMPASS (PLAIN X),
        ]
        [
            PlaceVolume "Place volume" BOUNDING_BOX (PLAIN V),
            PlaceObject "Place object" CUBE,
            PlaceRoom "Place room" SQUARE,
            PlaceDoor "Place door" DOOR,
            PlaceSpawnPoint "Place spawn point" MAP_PIN,
            PlaceLink "Place link" LADDER_SIMPLE (PLAIN L),
            PlaceLight "Place light" LIGHTBULB,
            PlaceCamera "Place camera" CAMERA,
        ]
        [
            AddTalker "Add a character who talks…" CHAT_CIRCLE_DOTS,
            AddFetchQuest "Add a fetch quest…" BASKET,
            AddLockedDoor "Add a locked door and its key…" KEY,
        ]
        [
            LookThrough "Look through the camera" VIDEO_CAMERA (PLAIN Num0),
            NewShot "New shot from this view" FILM_SLATE (SHIFT K),
            ShowInset "Picture in picture" PICTURE_IN_PICTURE,
        ]
        [
            CutAway "Cut away what is above" STACK_MINUS (PLAIN H),
            CutHigher "Cut a floor higher" CARET_UP (PLAIN PageUp),
            CutLower "Cut a floor lower" CARET_DOWN (PLAIN PageDown),
        ]
        [Solid "Solid" WALL, MakeTemplate "Make a template of the object" STAMP,]
        [
            SnapToGrid "Snap to grid" GRID_FOUR,
            ShowWalkable "Show where players can walk" FOOTPRINTS (PLAIN G),
            AllArrows "Show every arrow" ARROW_BEND_UP_RIGHT,
        ]
    }
    "Prefab" {
        [MakePrefab "Make a prefab of the selection…" PACKAGE (CTRL G), EditPrefab "Edit the prefab" PENCIL_SIMPLE,]
        [ApplyOverrides "Apply overrides to the prefab" UPLOAD_SIMPLE, RevertOverrides "Revert overrides" ARROW_U_UP_LEFT,]
        [Unpack "Unpack the instance" LINK_BREAK,]
    }
    "Timeline" {
        [
            PlayTimeline "Play timeline" PLAY (PLAIN Space),
            GoToStart "Go to start" SKIP_BACK (PLAIN Home),
            GoToEnd "Go to end" SKIP_FORWARD (PLAIN End),
            PreviousFrame "Previous frame" CARET_LEFT (PLAIN ArrowLeft),
            NextFrame "Next frame" CARET_RIGHT (PLAIN ArrowRight),
            PreviousKey "Previous key" CARET_LINE_LEFT (PLAIN Comma),
            NextKey "Next key" CARET_LINE_RIGHT (PLAIN Period),
        ]
        [
            AddKey "Add key" DIAMOND (PLAIN K),
            AddMarker "Add marker" BOOKMARK_SIMPLE (PLAIN M),
            NudgeEarlier "Nudge keys earlier" ARROW_LEFT (ALT ArrowLeft),
            NudgeLater "Nudge keys later" ARROW_RIGHT (ALT ArrowRight),
            InsertTime "Insert time" ARROWS_OUT_LINE_HORIZONTAL,
            RemoveTime "Remove time" ARROWS_IN_LINE_HORIZONTAL,
            TrimStart "Trim to the first key" ARROW_LINE_LEFT,
        ]
        [SplitClips "Split clips at the playhead" SCISSORS (PLAIN S), RippleDelete "Delete clips and close the gap" ARROWS_IN_LINE_HORIZONTAL (SHIFT Delete),]
        [
            RangeStart "Start the loop range here" BRACKETS_SQUARE (PLAIN I),
            RangeEnd "End the loop range here" BRACKETS_SQUARE (PLAIN O),
            ClearRange "Clear the loop range" X,
            LoopPlayback "Loop playback" REPEAT,
        ]
        [
            ShowInLevel "Show timeline in level" EYE,
            AutoKey "Auto-key" RECORD,
            SnapKeys "Snap keys" MAGNET,
            ShowCurves "Curves" BEZIER_CURVE (PLAIN C),
            ShowFrames "Ruler in frames" RULER,
        ]
    }
    "Graph" {
        [Find "Find in the graph or the script" MAGNIFYING_GLASS (CTRL F), AddComment "Add a comment frame" CHAT_TEXT (SHIFT C),]
        [
            LayOut "Lay out automatically" TREE_STRUCTURE (SHIFT L),
            AlignColumn "Align in a column" ALIGN_LEFT (SHIFT V),
            AlignRow "Align in a row" ALIGN_TOP (SHIFT H),
        ]
        [Write "Write in the script" PENCIL_LINE (CTRL E), ScriptAlone "Script alone" ARTICLE (CTRL_SHIFT E),]
        [StageConversation "Stage this conversation" FILM_SLATE,]
        [StartHere "Start this node" PLAY_CIRCLE (CTRL Enter), CheatMission "Finish this mission by a cheat" FAST_FORWARD,]
    }
    "Play" {
        [
            Play "Play" PLAY (PLAIN F5),
            PlayFromHere "Play from here" MAP_PIN_AREA (ALT F5),
            TakeMeThere "Take me there" PATH (PLAIN F10),
            Pause "Pause" PAUSE (PLAIN F6),
            Step "Step" SKIP_FORWARD (PLAIN F7),
            Stop "Stop" STOP (SHIFT F5),
            SkipCutscene "Skip the cutscene" FAST_FORWARD (PLAIN F4),
        ]
        [Attach "Attach to a game…" PLUGS_CONNECTED (CTRL F5),]
        [
            AddPlayer "Add a player" USER_PLUS,
            DropPlayer "Drop this player" USER_MINUS,
            Rejoin "Bring back the player who was dropped" USER_CHECK,
            NextPlayer "Next player" USER_SWITCH (PLAIN N),
            FillQueue "Fill the queue with stand-in players" USERS_THREE,
        ]
        [
            Overview "Overview" BINOCULARS,
            ThirdPerson "Third person" PERSON_SIMPLE_WALK (PLAIN T),
            FirstPerson "First person" EYE (PLAIN P),
            Journal "Journal and inventory" NOTEBOOK (PLAIN J),
            PlayBoard "Evidence board" DETECTIVE (PLAIN B),
        ]
        [
            SavePlaytest "Save the run as a playtest…" FLASK,
            WritePlaytests "Write playtests that reach everything" MAGIC_WAND,
            RunPlaytests "Run all playtests" CHECKS (PLAIN F8),
            ShadeUnreached "Shade what no playtest reached" CIRCLE_HALF,
        ]
        [Prove "Prove that no player can get stuck" SEAL_CHECK (PLAIN F9), StillWin "Can I still win from here?" SEAL_QUESTION (SHIFT F9),]
    }
    "View" {
        [GoTo "Go to anything…" MAGNIFYING_GLASS (CTRL P), Palette "Commands…" COMMAND (CTRL_SHIFT P),]
        [Back "Back" ARROW_LEFT (CTRL OpenBracket), Forward "Forward" ARROW_RIGHT (CTRL CloseBracket),]
        [
            BuildLayout "Build layout" CUBE (CTRL Num1),
            AnimateLayout "Animate layout" FILM_STRIP (CTRL Num2),
            WriteLayout "Write layout" PENCIL_LINE (CTRL Num3),
            WireLayout "Wire layout" FLOW_ARROW (CTRL Num4),
            PlayLayout "Play layout" GAME_CONTROLLER (CTRL Num5),
        ]
        [Maximise "Maximise the panel" CORNERS_OUT (CTRL Space), BottomPanel "Bottom panel" SQUARE_HALF_BOTTOM (CTRL J),]
        [Frame "Frame" FRAME_CORNERS (PLAIN F),]
        [
            Perspective "Perspective view" PERSPECTIVE (PLAIN Num1),
            TopView "Top view" ARROW_LINE_DOWN (PLAIN Num2),
            FrontView "Front view" ARROW_LINE_UP (PLAIN Num3),
            SideView "Side view" ARROW_LINE_LEFT (PLAIN Num4),
        ]
        [
            Larger "Larger interface" MAGNIFYING_GLASS_PLUS (CTRL Equals),
            Smaller "Smaller interface" MAGNIFYING_GLASS_MINUS (CTRL Minus),
            ActualSize "Interface at 100%" TEXT_AA (CTRL Num0),
        ]
        [LightTheme "Light theme" SUN, ResetLayout "Reset layout" LAYOUT,]
    }
    "Help" {
        [Help "Help on this panel" QUESTION (PLAIN F1), Manual "Manual" BOOK_OPEN,]
        [Shortcuts "Shortcuts" KEYBOARD (SHIFT F1),]
    }
}

/// Each kind of asset, the title of its section in the browser, and the command that adds one.
pub const ASSET_KINDS: &[(Kind, &str, Command)] = &[
    (Kind::Level, "Levels", Command::NewLevel),
    (Kind::Prefab, "Prefabs", Command::NewPrefab),
    (Kind::Model, "Models", Command::ImportModel),
    (Kind::Timeline, "Timelines", Command::NewTimeline),
    (Kind::Quest, "Quests", Command::NewQuest),
    (Kind::Flow, "Flows", Command::NewFlow),
    (Kind::Missions, "Missions", Command::NewMissions),
    (Kind::Minigame, "Minigames", Command::NewMinigame),
    (Kind::Dialogue, "Dialogue", Command::NewDialogue),
    (Kind::Character, "Characters", Command::NewCharacter),
    (Kind::VoiceOver, "Recordings", Command::ImportVoice),
    (Kind::Translation, "Translations", Command::NewTranslation),
    (Kind::Agent, "Agents", Command::NewAgent),
    (Kind::Core, "Cores", Command::NewCore),
    (Kind::Part, "Parts", Command::NewPart),
    (Kind::Board, "Evidence boards", Command::NewBoard),
    (Kind::RuleSet, "Rule sets", Command::NewRuleSet),
    (Kind::Playtest, "Playtests", Command::NewPlaytest),
    (Kind::Declarations, "Declarations", Command::NewDeclarations),
];

/// Whether a command can run now, and whether what it turns on is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Unavailable,
    Available,
    On,
}

impl Status {
    pub fn when(available: bool) -> Self {
        if available { Self::Available } else { Self::Unavailable }
    }

    pub fn toggle(available: bool, on: bool) -> Self {
        if available && on { Self::On } else { Self::when(available) }
    }
}

/// What a command acts on, and so who is asked about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// The window, the project or the preview, whichever panels are on show.
    Global,
    /// What the panel with the focus shows, and nothing else.
    Focus,
    /// One kind of panel. It goes to the one on show that had the focus last.
    Panel,
}

impl Command {
    pub fn scope(self) -> Scope {
        use Command::*;
        match self {
            Cut | Copy | Paste | Duplicate | Delete | Rename | SelectAll | Solid | MakeTemplate | MakePrefab
            | TakeMeThere => Scope::Focus,
            MoveTool | RotateTool | ScaleTool | LocalAxes | PlaceVolume | PlaceObject | PlaceRoom | PlaceDoor
            | PlaceSpawnPoint | PlaceLink | PlaceLight | PlaceCamera | CutAway | CutHigher | CutLower | SnapToGrid
            | ShowWalkable | AllArrows | PlayTimeline | GoToStart | GoToEnd | PreviousFrame | NextFrame
            | PreviousKey | NextKey | AddKey | AddMarker | NudgeEarlier | NudgeLater | InsertTime | RemoveTime
            | RangeStart | RangeEnd | ClearRange | LoopPlayback | ShowInLevel | AutoKey | SnapKeys | ShowCurves
            | ShowFrames | Find | AddComment | LayOut | AlignColumn | AlignRow | Write | ScriptAlone | StartHere
            | LookThrough | NewShot | ShowInset | TrimStart | SplitClips | RippleDelete | StageConversation
            | AddTalker | AddFetchQuest | AddLockedDoor | CheatMission | PlayFromHere | Frame | Perspective
            | TopView | FrontView | SideView => Scope::Panel,
            NewProject | OpenProject | Save | ImportGltf | ImportModel | ImportAgain | ImportSound | ImportYarn
            | ExportIds | ExportBundle | ExportJson | ExportStrings | ImportStrings | CloseProject | Quit | Undo
            | Redo | FindText | NewLevel | NewTimeline | NewQuest | NewFlow | NewMissions | NewMinigame
            | NewDialogue | NewTranslation | NewAgent | NewCore | NewPart | NewBoard | NewRuleSet | NewPlaytest
            | NewDeclarations | NewPrefab | EditPrefab | ApplyOverrides | RevertOverrides | Unpack | BrowsePrefabs
            | WorldMap | BrowseModels | UseAsPlayer | Play | Pause | Step | Stop | AddPlayer | DropPlayer
            | NextPlayer | FillQueue | Overview | ThirdPerson | FirstPerson | SavePlaytest | RunPlaytests
            | ShadeUnreached | Attach | StillWin | Prove | GoTo | Palette | Larger | Smaller | ActualSize
            | LightTheme | ResetLayout | Shortcuts | StoryMap | Variables | Back | Forward | BuildLayout
            | AnimateLayout | WriteLayout | WireLayout | PlayLayout | Maximise | BottomPanel | ExportScript
            | ImportVoice | ExportBook | NewCharacter | MakeCast | Rejoin | Journal | SkipCutscene | ProgressChart
            | WritePlaytests | PlayBoard | Help | Manual => Scope::Global,
        }
    }

    /// The kind of asset that it adds.
    pub fn adds(self) -> Option<Kind> {
        ASSET_KINDS.iter().find(|(.., command)| *command == self).map(|(kind, ..)| *kind)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten().copied())
    }

    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        let Some(shortcut) = self.shortcut() else { return String::new() };
        let (text, key) = (ctx.format_shortcut(&shortcut), shortcut.logical_key);
        // "Ctrl+=" reads better than "Ctrl+Equals".
        if key.symbol_or_name().is_ascii() || key == Key::Minus {
            text.replace(key.name(), key.symbol_or_name())
        } else {
            text
        }
    }

    /// The other shortcuts mean something else in a text field, and wait while a menu is open.
    fn works_while_typing(self) -> bool {
        use Command::*;
        matches!(
            self,
            NewProject
                | OpenProject
                | Save
                | Quit
                | Undo
                | Redo
                | Play
                | Pause
                | Step
                | Stop
                | GoTo
                | Palette
                | FindText
                | Find
                | StoryMap
                | Variables
                | Back
                | Forward
                | BuildLayout
                | AnimateLayout
                | WriteLayout
                | WireLayout
                | PlayLayout
                | Maximise
                | BottomPanel
                | StartHere
                | TakeMeThere
                | ProgressChart
                | ScriptAlone
                | Prove
                | StillWin
                | Attach
                | RunPlaytests
                | Shortcuts
                | Help
                | ExportBundle
        )
    }

    fn of_event(event: &Event) -> Option<Self> {
        match event {
            // The window system hands over the clipboard's shortcuts as events of their own.
            Event::Cut => Some(Self::Cut),
            Event::Copy => Some(Self::Copy),
            Event::Paste(_) => Some(Self::Paste),
            Event::Key { key: Key::Backspace, pressed: true, .. } => Some(Self::Delete),
            Event::PointerButton { button: egui::PointerButton::Extra1, pressed: true, .. } => Some(Self::Back),
            Event::PointerButton { button: egui::PointerButton::Extra2, pressed: true, .. } => Some(Self::Forward),
            // A key that is still held when a flight ends is not meant for its tool.
            Event::Key { key: Key::W | Key::E, repeat: true, .. } => None,
            // As on Windows.
            Event::Key { key: Key::Y, modifiers, pressed: true, .. } if modifiers.matches_exact(CTRL) => {
                Some(Self::Redo)
            }
            Event::Key { key, modifiers, pressed: true, .. } => Self::all().find(|command| {
                command.shortcut().is_some_and(|it| it.logical_key == *key && modifiers.matches_exact(it.modifiers))
            }),
            _ => None,
        }
    }

    /// Takes this frame's shortcuts out of the input, so that no widget acts on them too.
    pub fn take_pressed(ctx: &egui::Context, is_meant: impl Fn(Self) -> bool) -> Vec<Self> {
        // A drag goes on from the content and the view as they were when it began, which a command would change.
        if ctx.dragged_id().is_some() && ctx.input(|input| input.pointer.primary_down()) {
            return Vec::new();
        }
        // The letters fly the camera meanwhile.
        if ctx.input(|input| input.pointer.secondary_down()) {
            return Vec::new();
        }
        let typing = keyboard::is_typing(ctx);
        let mut pressed: Vec<_> = ctx.input(|input| input.events.iter().filter_map(Self::of_event).collect());
        // Not while the input is borrowed, because `is_meant` may ask the context too.
        pressed.retain(|command| is_meant(*command) && (!typing || command.works_while_typing()));
        // The letters that a quick typist gets into the same frame are meant for the search.
        let search = pressed.iter().position(|command| matches!(command, Self::GoTo | Self::Palette));
        pressed.truncate(search.map_or(usize::MAX, |search| search + 1));
        ctx.input_mut(|input| input.events.retain(|it| Self::of_event(it).is_none_or(|it| !pressed.contains(&it))));
        pressed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_label_or_a_shortcut() {
        for a in Command::all() {
            for b in Command::all().filter(|b| *b != a) {
                assert_ne!(a.label(), b.label());
                assert!(a.shortcut().is_none() || a.shortcut() != b.shortcut(), "{a:?} and {b:?}");
            }
        }
    }
}
