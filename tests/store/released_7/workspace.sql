BEGIN TRANSACTION;
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY,
    share INTEGER NOT NULL REFERENCES shares ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    is_blind INTEGER NOT NULL,
    ends TEXT NOT NULL, -- JSON: the keys of the item's first and last sentence
    reason TEXT NOT NULL,
    suggested INTEGER,
    by_sentence INTEGER NOT NULL -- a whole document
);
INSERT INTO "assignments" VALUES(1,1,'reviewer1',1,'[["a", "3496f785f17886dd", 0], ["a", "3496f785f17886dd", 0]]','Likely error',2,0);
INSERT INTO "assignments" VALUES(2,1,'reviewer2',1,'[["a", "3496f785f17886dd", 0], ["a", "3496f785f17886dd", 0]]','Likely error',2,0);
INSERT INTO "assignments" VALUES(3,1,'reviewer1',1,'[["c", "73631ac789732d17", 0], ["c", "73631ac789732d17", 0]]','Likely error',2,0);
INSERT INTO "assignments" VALUES(4,1,'reviewer2',1,'[["c", "73631ac789732d17", 0], ["c", "73631ac789732d17", 0]]','Likely error',2,0);
INSERT INTO "assignments" VALUES(5,2,'reviewer2',0,'[["b", "459b42dddcc6c746", 0], ["b", "c3b89848f2199396", 0]]','',NULL,1);
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    made_at TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('edit', 'undo', 'redo')),
    target INTEGER,
    origin TEXT NOT NULL,
    description TEXT NOT NULL,
    receipt TEXT UNIQUE -- the browser's client id and serial number, which make a replay harmless
);
INSERT INTO "batches" VALUES(1,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Kept 2 sentences of a','1-1');
INSERT INTO "batches" VALUES(2,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'mixed','Split a sentence of a',NULL);
INSERT INTO "batches" VALUES(3,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'mixed','Kept a sentence of b',NULL);
INSERT INTO "batches" VALUES(4,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Commented on a sentence of a',NULL);
INSERT INTO "batches" VALUES(5,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Edited a comment on a sentence of a',NULL);
INSERT INTO "batches" VALUES(6,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Marked 3 sentences of c unsure',NULL);
INSERT INTO "batches" VALUES(7,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'queue','Labelled a sentence of c as Price',NULL);
INSERT INTO "batches" VALUES(8,1,'reviewer1','2026-12-31T11:39:29+00:00','undo',7,'undo','Undid: Labelled a sentence of c as Price',NULL);
INSERT INTO "batches" VALUES(9,1,'reviewer1','2026-12-31T11:39:29+00:00','redo',7,'redo','Redid: Labelled a sentence of c as Price',NULL);
INSERT INTO "batches" VALUES(10,1,'reviewer2','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Labelled a sentence of b as Staff',NULL);
INSERT INTO "batches" VALUES(11,1,'reviewer2','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Reset a sentence of b',NULL);
INSERT INTO "batches" VALUES(12,1,'reviewer2','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Labelled a sentence of b as Staff',NULL);
INSERT INTO "batches" VALUES(13,1,'reviewer2','2026-12-31T11:39:29+00:00','undo',12,'undo','Undid: Labelled a sentence of b as Staff',NULL);
INSERT INTO "batches" VALUES(14,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'bulk','Labelled 2 sentences in 2 documents as Room',NULL);
INSERT INTO "batches" VALUES(15,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'revert','Reverted sentence 4 of b',NULL);
INSERT INTO "batches" VALUES(16,1,'reviewer1','2026-12-31T11:39:29+00:00','edit',NULL,'blind','Labelled 2 sentences in 2 documents as Staff',NULL);
INSERT INTO "batches" VALUES(17,1,'reviewer2','2026-12-31T11:39:29+00:00','edit',NULL,'blind','Labelled 2 sentences in 2 documents',NULL);
INSERT INTO "batches" VALUES(18,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'adjudication','Labelled a sentence of a as Staff',NULL);
INSERT INTO "batches" VALUES(19,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'sample','Labelled a sentence of b as Food',NULL);
INSERT INTO "batches" VALUES(20,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'topics','Renamed the topic Staff to Service',NULL);
INSERT INTO "batches" VALUES(21,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'topics','Added the topic Noise',NULL);
INSERT INTO "batches" VALUES(22,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Labelled a sentence of c as Noise',NULL);
INSERT INTO "batches" VALUES(23,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'topics','Merged the topic Price into Food',NULL);
INSERT INTO "batches" VALUES(24,1,'lead1','2026-12-31T11:39:29+00:00','undo',23,'undo','Undid: Merged the topic Price into Food',NULL);
INSERT INTO "batches" VALUES(25,1,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'topics','Merged the topic View into Room',NULL);
INSERT INTO "batches" VALUES(26,2,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Labelled 4 sentences of l1',NULL);
INSERT INTO "batches" VALUES(27,2,'lead1','2026-12-31T11:39:29+00:00','edit',NULL,'reader','Split a sentence of l1',NULL);
CREATE TABLE cancellations (
    decision INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    cancelled TEXT NOT NULL -- JSON: their ids
);
INSERT INTO "cancellations" VALUES(6,'[5]');
INSERT INTO "cancellations" VALUES(16,'[14]');
CREATE TABLE carried (
    import INTEGER PRIMARY KEY REFERENCES imports ON DELETE CASCADE,
    record TEXT NOT NULL -- JSON
);
INSERT INTO "carried" VALUES(2,'{"keys": [[4, "b", "459b42dddcc6c746", 0], [5, "b", "6ae5ba494704e69b", 0], [6, "b", "b585ab2883df9226", 0], [7, "b", "c3b89848f2199396", 0], [10, "c", "bddff62c3a0271d5+1", 0], [14, "d", "39bed9b8ef0c962b+1", 0]], "aliases": [], "lapsed": [1], "added": [], "items": {"1 [[\"a\", \"3496f785f17886dd\", 0], [\"a\", \"3496f785f17886dd\", 0]]": [[2, 3]], "1 [[\"c\", \"73631ac789732d17\", 0], [\"c\", \"73631ac789732d17\", 0]]": [[8, 9]], "2 [[\"b\", \"459b42dddcc6c746\", 0], [\"b\", \"c3b89848f2199396\", 0]]": [[4, 8]]}, "sample": [6, 7, 1, 8, 0, 4, 13, 5, 3, 2, 10, 9, 12]}');
INSERT INTO "carried" VALUES(3,'{"keys": [[4, "b", "459b42dddcc6c746", 0], [5, "b", "6ae5ba494704e69b", 0], [6, "b", "b585ab2883df9226", 0], [7, "b", "c3b89848f2199396", 0], [10, "c", "bddff62c3a0271d5+1", 0], [14, "d", "39bed9b8ef0c962b+1", 0]], "aliases": [], "lapsed": [1], "added": [], "items": {"1 [[\"a\", \"3496f785f17886dd\", 0], [\"a\", \"3496f785f17886dd\", 0]]": [[2, 3]], "1 [[\"c\", \"73631ac789732d17\", 0], [\"c\", \"73631ac789732d17\", 0]]": [[8, 9]], "2 [[\"b\", \"459b42dddcc6c746\", 0], [\"b\", \"c3b89848f2199396\", 0]]": [[4, 8]]}, "sample": [6, 7, 1, 8, 0, 4, 13, 5, 3, 2, 10, 9, 12]}');
CREATE TABLE corpora (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    is_sample INTEGER NOT NULL
);
INSERT INTO "corpora" VALUES(1,'Inns',0);
INSERT INTO "corpora" VALUES(2,'Laptops',0);
INSERT INTO "corpora" VALUES(3,'Plain',0);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    document TEXT NOT NULL,
    text_hash TEXT NOT NULL,
    occurrence INTEGER NOT NULL,
    action TEXT NOT NULL CHECK (action IN ('label', 'unsure', 'comment', 'clear')),
    old_label INTEGER NOT NULL,
    new_label INTEGER NOT NULL,
    spans TEXT, -- JSON; NULL leaves the imported spans as they are
    comment TEXT NOT NULL,
    suggested INTEGER NOT NULL,
    suggestion_visible INTEGER NOT NULL,
    overrules INTEGER NOT NULL, -- replaces every reviewer's decision, not only this reviewer's
    replaces TEXT NOT NULL -- JSON: the ids of the decisions that it replaced
);
INSERT INTO "decisions" VALUES(1,1,'a','30bbe47b4f546842',0,'label',0,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(2,1,'a','71689b0f5d7131db',0,'label',1,1,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(3,2,'a','c55593aed8b8cc8e',0,'label',1,1,'[[0, 9, 1], [9, 28, 3]]','',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(4,3,'b','6ae5ba494704e69b',0,'label',0,0,'[]','',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(5,4,'a','c55593aed8b8cc8e',0,'comment',1,1,'[[0, 9, 1], [9, 28, 3]]','Two topcs.',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(6,5,'a','c55593aed8b8cc8e',0,'comment',1,1,'[[0, 9, 1], [9, 28, 3]]','Two topics.',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(7,6,'c','9bf00eb0001740b4',0,'unsure',-1,-1,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(8,6,'c','480f309fe875c6e1',0,'unsure',0,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(9,6,'c','93513044918b2acc',0,'label',0,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(10,7,'c','82767855b5ceeb60',0,'label',1,3,NULL,'',3,1,0,'[]');
INSERT INTO "decisions" VALUES(11,10,'b','b585ab2883df9226',0,'label',1,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(12,11,'b','b585ab2883df9226',0,'clear',2,1,NULL,'',-1,0,0,'[11]');
INSERT INTO "decisions" VALUES(13,12,'b','c3b89848f2199396',0,'label',3,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(14,14,'b','c3b89848f2199396',0,'label',3,0,NULL,'',-1,0,1,'[]');
INSERT INTO "decisions" VALUES(15,14,'c','42ca55d14d055efd',0,'label',2,0,NULL,'',-1,0,1,'[]');
INSERT INTO "decisions" VALUES(16,15,'b','c3b89848f2199396',0,'clear',0,3,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(17,16,'a','3496f785f17886dd',0,'label',0,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(18,16,'c','73631ac789732d17',0,'label',2,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(19,17,'a','3496f785f17886dd',0,'label',2,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(20,17,'c','73631ac789732d17',0,'label',2,3,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(21,18,'a','3496f785f17886dd',0,'label',0,2,NULL,'',-1,0,1,'[17, 19]');
INSERT INTO "decisions" VALUES(22,19,'b','b585ab2883df9226',0,'label',1,1,NULL,'',-1,0,1,'[]');
INSERT INTO "decisions" VALUES(23,22,'c','42ca55d14d055efd',0,'label',0,5,NULL,'',-1,0,0,'[15]');
INSERT INTO "decisions" VALUES(24,26,'l1','b8ce282345022550',0,'label',0,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(25,26,'l1','d49705f80a3ec6e1',0,'label',2,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(26,26,'l1','9ad21ac1e4f46522',0,'label',1,0,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(27,26,'l1','40421eaa6250cbb1',0,'label',-1,2,NULL,'',-1,0,0,'[]');
INSERT INTO "decisions" VALUES(28,27,'l1','058fdeae97a02d79',0,'label',0,0,'[[0, 13, 0], [14, 31, 1]]','',-1,0,0,'[]');
CREATE TABLE documents (
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    position INTEGER NOT NULL,
    record TEXT NOT NULL, -- a line of TopicLens JSON Lines
    PRIMARY KEY (import, position)
);
INSERT INTO "documents" VALUES(1,0,'{"id": "a", "sentences": [{"text": "The bed was wide.", "label": "Room", "stars": "5"}, {"text": "Breakfast had warm bread.", "label": "Food", "stars": "5"}, {"text": "The porter carried our bags.", "label": "Room", "stars": "5"}, {"text": "Good soup, but a steep bill.", "label": "Food", "stars": "5"}]}');
INSERT INTO "documents" VALUES(1,1,'{"id": "b", "sentences": [{"text": "We could see the harbour.", "label": "View", "stars": "2"}, {"text": "Our shower ran cold.", "label": "Room", "stars": "2"}, {"text": "The café serves crème brûlée 🍮.", "label": "Food", "stars": "2"}, {"text": "Parking costs extra.", "label": "Price", "stars": "2"}]}');
INSERT INTO "documents" VALUES(1,2,'{"id": "c", "sentences": [{"text": "The desk lost our booking.", "label": "Staff", "stars": "1"}, {"text": "Sent from my phone.", "label": "Room", "stars": "1"}, {"text": "Pillows were soft.", "label": "Room", "stars": "1"}, {"text": "Towels were changed daily.", "label": null, "stars": "1"}, {"text": "The minibar is dear.", "label": "Food", "stars": "1"}, {"text": "Doors slam at dawn.", "label": "Staff", "stars": "1"}]}');
INSERT INTO "documents" VALUES(2,0,'{"id": "a", "sentences": [{"text": "The bed was wide.", "label": "Price", "stars": "5"}, {"text": "Breakfast had warm bread.", "label": "Food", "stars": "5"}, {"text": "The porter carried our bags.", "label": "Room", "stars": "5"}, {"text": "Good soup, but a steep bill.", "label": "Food", "stars": "5"}]}');
INSERT INTO "documents" VALUES(2,1,'{"id": "b2", "sentences": [{"text": "We could see the harbour.", "label": "View", "stars": "2"}, {"text": "Our shower ran cold.", "label": "Room", "stars": "2"}, {"text": "The café serves crème brûlée 🍮.", "label": "Food", "stars": "2"}, {"text": "Parking costs extra.", "label": "Price", "stars": "2"}]}');
INSERT INTO "documents" VALUES(2,2,'{"id": "c", "sentences": [{"text": "The desk lost our booking.", "label": "Staff", "stars": "1"}, {"text": "Sent from my phone.", "label": "Room", "stars": "1"}, {"text": "The pillows were soft.", "label": "Room", "stars": "1"}, {"text": "Towels were changed daily.", "label": null, "stars": "1"}, {"text": "The minibar is dear.", "label": "Food", "stars": "1"}, {"text": "Doors slam at dawn.", "label": "Staff", "stars": "1"}]}');
INSERT INTO "documents" VALUES(2,3,'{"id": "d", "sentences": [{"text": "Lunch was late.", "label": null, "stars": "3"}]}');
INSERT INTO "documents" VALUES(3,0,'{"id": "a", "sentences": [{"text": "The bed was wide.", "label": "Price", "stars": "5"}, {"text": "Breakfast had warm bread.", "label": "Food", "stars": "5"}, {"text": "The porter carried our bags.", "label": "Room", "stars": "5"}, {"text": "Good soup, but a steep bill.", "label": "Food", "stars": "5"}]}');
INSERT INTO "documents" VALUES(3,1,'{"id": "b2", "sentences": [{"text": "We could see the harbour.", "label": "View", "stars": "2"}, {"text": "Our shower ran cold.", "label": "Room", "stars": "2"}, {"text": "The café serves crème brûlée 🍮.", "label": "Food", "stars": "2"}, {"text": "Parking costs extra.", "label": "Price", "stars": "2"}]}');
INSERT INTO "documents" VALUES(3,2,'{"id": "c", "sentences": [{"text": "The desk lost our booking.", "label": "Staff", "stars": "1"}, {"text": "Sent from my phone.", "label": "Room", "stars": "1"}, {"text": "The pillows were soft.", "label": "Room", "stars": "1"}, {"text": "Towels were changed daily.", "label": null, "stars": "1"}, {"text": "The minibar is dear.", "label": "Food", "stars": "1"}, {"text": "Doors slam at dawn.", "label": "Staff", "stars": "1"}]}');
INSERT INTO "documents" VALUES(3,3,'{"id": "d", "sentences": [{"text": "Lunch was late.", "label": "Food", "stars": "3", "status": "predicted", "probability": 0.75, "change_probability": null}]}');
INSERT INTO "documents" VALUES(4,0,'{"id": "l1", "sentences": [{"text": "Bright screen, but loud fans.", "label": "Screen", "labels": ["Screen", "Noise"]}, {"text": "The battery is weak and the screen dim.", "label": "Battery", "labels": ["Battery", "Screen"]}, {"text": "It hums and drains fast.", "label": "Noise", "labels": ["Noise", "Battery"]}, {"text": "I bought it in May.", "label": null, "labels": []}, {"text": "It came on a Monday.", "label": null, "labels": []}, {"text": "It lasts all day.", "label": "Battery", "labels": ["Battery"], "votes": {"annotator1": "Battery", "annotator2": "Screen"}}, {"text": "A sharp panel with a quiet fan.", "label": "Screen", "labels": ["Screen", "Noise"]}, {"text": "Glossy glass and a whining coil.", "label": "Screen", "labels": ["Screen", "Noise"]}]}');
INSERT INTO "documents" VALUES(5,0,'{"id": "1", "sentences": [{"text": "Plain", "label": "A"}]}');
CREATE TABLE encoder_switches (
    corpus INTEGER PRIMARY KEY REFERENCES corpora ON DELETE CASCADE,
    name TEXT,
    identity TEXT
);
INSERT INTO "encoder_switches" VALUES(1,'default','an identity');
INSERT INTO "encoder_switches" VALUES(2,NULL,NULL);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    content_hash TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    documents INTEGER NOT NULL,
    sentences INTEGER NOT NULL,
    has_votes INTEGER NOT NULL,
    topic_numbers TEXT NOT NULL -- JSON: the number of each topic name in this version
);
INSERT INTO "imports" VALUES(1,1,'b0312e9ad8742d6c2a818cb0691b41b5a9fb505fab87acb2fd0cb2ee83dc8ec2','2026-12-31T11:39:29+00:00',3,14,0,'{"Room": 0, "Food": 1, "Staff": 2, "Price": 3, "View": 4}');
INSERT INTO "imports" VALUES(2,1,'0894193ee42f8b851edefc74113609492a165feb72bf6903b2a7d0cdd5de3bd0','2026-12-31T11:39:29+00:00',4,15,0,'{"Food": 1, "Price": 3, "Room": 0, "Staff": 2, "View": 4}');
INSERT INTO "imports" VALUES(3,1,'78334d589cb63c18c6f28dbe91aca4c721c19fdb4736676685a622b5fc7fc944','2026-12-31T11:39:29+00:00',4,15,0,'{"Food": 1, "Price": 3, "Room": 0, "Staff": 2, "View": 4}');
INSERT INTO "imports" VALUES(4,2,'326c05fb8019ab463e3c734199ef2d144fb153fa327f5e3f67de5cfb163f1a9e','2026-12-31T11:39:29+00:00',1,8,1,'{"Screen": 0, "Noise": 1, "Battery": 2}');
INSERT INTO "imports" VALUES(5,3,'80bad099e1d1c92b3b47a966d0eeb130951dc9c58ca8bed5e6cc115192229628','2026-12-31T11:39:29+00:00',1,1,0,'{"A": 0}');
CREATE TABLE merges (
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    target INTEGER NOT NULL,
    PRIMARY KEY (batch, topic)
);
INSERT INTO "merges" VALUES(23,3,1);
INSERT INTO "merges" VALUES(25,4,0);
CREATE TABLE originals (
    import INTEGER PRIMARY KEY REFERENCES imports ON DELETE CASCADE,
    layout TEXT, -- JSON: how it was read, and the rows of each sentence
    content BLOB -- its bytes, compressed with zlib
);
INSERT INTO "originals" VALUES(3,'{"name": "inns.csv", "rows": [[2], [3], [4], [5], [6], [7], [8], [9], [10], [11], [12], [13], [14], [15], [16]], "header": 1, "format": "csv", "encoding": "utf-8", "sheet": null, "columns": ["doc", "text", "label", "stars"], "mapping": {"text": "text", "label": "label", "document": "doc"}, "dialect": [",", true], "has_spans": false}',X'78014D513B4EC43010EDF71423EA512416710184A0410201827A6C4F36D63A99D5D8217008CE400B0D17A0CC85380213B32B68FD3E7EEF4D108F859F0B26729C3017D2BC22BCEF181C079828C314033778A3D1339E1A76A64CDB9672818E1686F6E0EC29347821122A6591EF440B2B78528DE624A382A34D6EF056A4AFACA34BE343967187E0C60204B930EFC0C5949AA3839B5BE3238397311997198A7977A4CE0C1B7C883CE17A659C6BF3CF9D4CF6A5D260FC6481EA57155E12796AE70FF3D027CEE0757EEFADA4CE5F69FE60F87E7BFDDC37A8821BD26D1C3666944B065B48E930C27AE5EB4081F31692E1BFE5441641837785DA168F8D74C7438156A587FE05769D0CB6638DB48075236B2A934DCCCA36445BFEE3D625ED21DFD1B0B11103C5F4D260355FF47D1CA22385982130D91EF5028BFBB98866C8897AA062BA69F80B16F06A1C7C578F9BA858283C59FD00DA7BB109');
INSERT INTO "originals" VALUES(4,NULL,NULL);
INSERT INTO "originals" VALUES(5,NULL,NULL);
CREATE TABLE set_aside (
    decision INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE
);
INSERT INTO "set_aside" VALUES(8);
CREATE TABLE shares (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    title TEXT NOT NULL,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL
);
INSERT INTO "shares" VALUES(1,1,'Likely errors','lead1','2026-12-31T11:39:29+00:00');
INSERT INTO "shares" VALUES(2,1,'Documents','lead1','2026-12-31T11:39:29+00:00');
CREATE TABLE tokens (
    reviewer TEXT PRIMARY KEY NOT NULL,
    is_lead INTEGER NOT NULL,
    made_at TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE -- SHA-256
);
INSERT INTO "tokens" VALUES('lead1',1,'2026-12-31T11:39:29+00:00','bad26eddb8435db47adbb3850e65087ae18d97f362e32ca4ef1f7205edf9cff6');
CREATE TABLE topic_edits (
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    name TEXT NOT NULL,
    offered INTEGER NOT NULL
);
INSERT INTO "topic_edits" VALUES(20,2,'Service',1);
INSERT INTO "topic_edits" VALUES(21,5,'Noise',1);
INSERT INTO "topic_edits" VALUES(23,3,'Price',0);
INSERT INTO "topic_edits" VALUES(25,4,'View',0);
CREATE TABLE topics (
    corpus INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    number INTEGER NOT NULL,
    first_name TEXT NOT NULL,
    guideline TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (corpus, number)
);
INSERT INTO "topics" VALUES(1,0,'Room','');
INSERT INTO "topics" VALUES(1,1,'Food','Meals and drinks.');
INSERT INTO "topics" VALUES(1,2,'Staff','');
INSERT INTO "topics" VALUES(1,3,'Price','');
INSERT INTO "topics" VALUES(1,4,'View','');
INSERT INTO "topics" VALUES(1,5,'Noise','');
INSERT INTO "topics" VALUES(2,0,'Screen','');
INSERT INTO "topics" VALUES(2,1,'Noise','');
INSERT INTO "topics" VALUES(2,2,'Battery','');
INSERT INTO "topics" VALUES(3,0,'A','');
CREATE TABLE training_encoders (
    training INTEGER PRIMARY KEY REFERENCES trainings ON DELETE CASCADE,
    name TEXT NOT NULL,
    identity TEXT NOT NULL
);
INSERT INTO "training_encoders" VALUES(1,'default','an identity');
INSERT INTO "training_encoders" VALUES(3,'default','an identity');
CREATE TABLE training_spans (
    training INTEGER PRIMARY KEY REFERENCES trainings ON DELETE CASCADE,
    spans TEXT NOT NULL -- JSON: [sentence, its spans]. [] is "on one topic", and null is "not judged"
);
INSERT INTO "training_spans" VALUES(2,'[[3, [[0, 9, 1], [9, 28, 3]]], [5, []]]');
INSERT INTO "training_spans" VALUES(3,'[[3, [[0, 9, 1], [9, 28, 3]]], [5, []]]');
INSERT INTO "training_spans" VALUES(4,'[[6, [[0, 13, 0], [14, 31, 1]]]]');
CREATE TABLE trainings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    digest TEXT NOT NULL,
    last_batch INTEGER NOT NULL,
    labels BLOB NOT NULL -- little-endian int16
);
INSERT INTO "trainings" VALUES(1,1,'0849bc746b083cd3cb29f805',0,X'00000100000001000400000001000300020000000000FFFF01000200');
INSERT INTO "trainings" VALUES(2,3,'a6db3165df4a6a6edc291da1',25,X'030001000200010000000000010003000200FFFF0000FFFF03000500FFFF');
INSERT INTO "trainings" VALUES(3,3,'a6db3165df4a6a6edc291da1',25,X'030001000200010000000000010003000200FFFF0000FFFF03000500FFFF');
INSERT INTO "trainings" VALUES(4,4,'415f1b99b6dce0a4dd2cb74e',27,X'0000000000000200FFFF020000000000');
INSERT INTO "trainings" VALUES(5,5,'929c22d8276baeecec9fd748',0,X'0000');
CREATE TABLE workspace (uid TEXT NOT NULL);
INSERT INTO "workspace" VALUES('3e8f1778bc4d4b858abbc30c15ba37de');
CREATE INDEX batches_by_corpus ON batches (corpus, id);
CREATE INDEX batches_by_reviewer ON batches (reviewer);
CREATE INDEX decisions_by_batch ON decisions (batch);
CREATE INDEX topic_edits_by_batch ON topic_edits (batch);
CREATE INDEX assignments_by_share ON assignments (share);
CREATE TRIGGER batches_stay BEFORE UPDATE ON batches
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER batches_are_kept BEFORE DELETE ON batches WHEN OLD.corpus IN (SELECT id FROM corpora)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER decisions_stay BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER decisions_are_kept BEFORE DELETE ON decisions WHEN EXISTS (SELECT 1 FROM batches WHERE id = OLD.batch)
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER documents_stay BEFORE UPDATE ON documents
BEGIN SELECT RAISE(ABORT, 'imported labels never change'); END;
CREATE TRIGGER batches_fence BEFORE INSERT ON batches BEGIN SELECT "a newer TopicLens has upgraded this workspace, so stop this one"(); END;
CREATE TRIGGER imports_fence BEFORE INSERT ON imports BEGIN SELECT "a newer TopicLens has upgraded this workspace, so stop this one"(); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('corpora',4);
INSERT INTO "sqlite_sequence" VALUES('imports',6);
INSERT INTO "sqlite_sequence" VALUES('trainings',5);
INSERT INTO "sqlite_sequence" VALUES('batches',27);
INSERT INTO "sqlite_sequence" VALUES('decisions',28);
INSERT INTO "sqlite_sequence" VALUES('shares',2);
COMMIT;
PRAGMA application_id = 1416645742;
PRAGMA user_version = 7;
PRAGMA journal_mode = wal;
