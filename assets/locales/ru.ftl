### Russian. This is a machine translation of en.ftl, and no native speaker has checked it.

window-title = { $name } – Inkfield

name-untitled = Без названия
name-scratch = Черновик
name-copy = { $name } (копия)
name-kept = { $name } (сохранено)
name-recovered = { $name } (восстановлено)
name-drawn-while-loading = { $name } (нарисовано при открытии)
name-rescued = { $name } (аварийная копия)
name-layer = Слой { $number }
name-frame = Фрейм { $number }

command-select = Выделение
command-lasso = Лассо
command-hand = Рука
command-pdf_text = Выделить текст PDF
command-pen = Перо
command-fineliner = Линер
command-highlighter = Маркер
command-eraser = Ластик
command-insert_space = Вставить промежуток
command-rectangle = Прямоугольник
command-ellipse = Эллипс
command-diamond = Ромб
command-triangle = Треугольник
command-cylinder = Цилиндр
command-cloud = Облако
command-hexagon = Шестиугольник
command-parallelogram = Параллелограмм
command-document = Документ
command-person = Человек
command-queue = Очередь
command-shape_library = Библиотека фигур
command-arrow = Стрелка
command-line = Линия или многоугольник
command-text = Текст
command-note = Стикер
command-formula = Формула
command-table = Таблица
command-code = Код
command-frame = Фрейм
command-laser = Указка
command-plot = График
command-angle_mark = Отметить угол
command-equal_mark = Отметить равные стороны
command-ruler = Линейка
command-set_square = Угольник
command-protractor = Транспортир
command-compass = Циркуль
command-measure_in_centimetres = Измерять в сантиметрах
command-measure_in_inches = Измерять в дюймах
command-measure_in_squares = Измерять в клетках
command-audience = Окно для зрителей
command-freeze_audience = Заморозить экран зрителей
command-blank_audience = Погасить экран зрителей
command-timer = Таймер
command-spotlight = Прожектор
command-curtain = Шторка
command-lock_tool = Закрепить инструмент
command-preset_1 = Пресет пера 1
command-preset_2 = Пресет пера 2
command-preset_3 = Пресет пера 3
command-preset_4 = Пресет пера 4
command-preset_5 = Пресет пера 5
command-preset_6 = Пресет пера 6
command-preset_7 = Пресет пера 7
command-preset_8 = Пресет пера 8
command-preset_9 = Пресет пера 9
command-undo = Отменить
command-redo = Повторить
command-cancel = Отмена или снять выделение
command-cut = Вырезать
command-copy = Копировать
command-paste = Вставить
command-paste_plain = Вставить как простой текст
command-copy_as_png = Копировать как PNG
command-copy_as_svg = Копировать как SVG
command-save_shape = Добавить в библиотеку фигур…
command-import_shapes = Импорт фигур Excalidraw…
command-copy_style = Копировать стиль
command-paste_style = Вставить стиль
command-select_all = Выделить всё
command-edit = Править текст или обрезать
command-link = Ссылка…
command-open_link = Открыть ссылку
command-copy_link = Копировать ссылку на объект
command-bold = Жирный
command-italic = Курсив
command-underline = Подчёркнутый
command-strikethrough = Зачёркнутый
command-inline_code = Код в строке
command-heading_1 = Заголовок 1
command-heading_2 = Заголовок 2
command-heading_3 = Заголовок 3
command-bulleted_list = Маркированный список
command-numbered_list = Нумерованный список
command-code_block = Блок кода
command-language = Язык кода…
command-font = Шрифт…
command-insert_row_above = Вставить строку выше
command-insert_row_below = Вставить строку ниже
command-move_row_up = Сдвинуть строку вверх
command-move_row_down = Сдвинуть строку вниз
command-delete_row = Удалить строку
command-insert_column_left = Вставить столбец слева
command-insert_column_right = Вставить столбец справа
command-move_column_left = Сдвинуть столбец влево
command-move_column_right = Сдвинуть столбец вправо
command-delete_column = Удалить столбец
command-header_row = Строка заголовков
command-duplicate = Дублировать
command-delete = Удалить
command-group = Сгруппировать
command-ungroup = Разгруппировать
command-lock = Заблокировать
command-unlock = Разблокировать
command-unlock_all = Разблокировать всё
command-to_front = На передний план
command-forward = Переместить вперёд
command-backward = Переместить назад
command-to_back = На задний план
command-flip_horizontal = Отразить по горизонтали
command-flip_vertical = Отразить по вертикали
command-align_left = По левому краю
command-align_centre = Центрировать по горизонтали
command-align_right = По правому краю
command-align_top = По верхнему краю
command-align_middle = Центрировать по вертикали
command-align_bottom = По нижнему краю
command-distribute_horizontal = Распределить по горизонтали
command-distribute_vertical = Распределить по вертикали
command-tidy = Упорядочить схему
command-next_box_left = Следующий блок слева
command-next_box_right = Следующий блок справа
command-next_box_up = Следующий блок сверху
command-next_box_down = Следующий блок снизу
command-nudge_left = Сдвинуть влево
command-nudge_right = Сдвинуть вправо
command-nudge_up = Сдвинуть вверх
command-nudge_down = Сдвинуть вниз
command-nudge_far_left = Сильно сдвинуть влево
command-nudge_far_right = Сильно сдвинуть вправо
command-nudge_far_up = Сильно сдвинуть вверх
command-nudge_far_down = Сильно сдвинуть вниз
command-branch_left = Связанная копия слева
command-branch_right = Связанная копия справа
command-branch_up = Связанная копия сверху
command-branch_down = Связанная копия снизу
command-previous_page = Предыдущая страница
command-next_page = Следующая страница
command-go_to_page = Перейти к странице…
command-add_page = Добавить страницу
command-add_a4_page = Добавить страницу A4
command-add_letter_page = Добавить страницу Letter
command-add_wide_page = Добавить страницу 16:9
command-plain_page = Страница без разлиновки
command-ruled_page = Страница в линейку
command-squared_page = Страница в клетку
command-delete_page = Удалить эту страницу
command-new_page = Вставить пустую страницу…
command-insert_pdf = Вставить PDF…
command-duplicate_page = Дублировать эту страницу
command-rotate_page_left = Повернуть страницу влево
command-rotate_page_right = Повернуть страницу вправо
command-move_page_up = Переместить страницу выше
command-move_page_down = Переместить страницу ниже
command-highlight_pdf_text = Подсветить текст PDF
command-underline_pdf_text = Подчеркнуть текст PDF
command-strike_pdf_text = Зачеркнуть текст PDF
command-sidebar = Панель страниц
command-fit_width = По ширине
command-dark_pages = Тёмные страницы
command-print = Печать…
command-pages = Страницы
command-present = Презентация
command-slides = Порядок слайдов…
command-replay = Повтор рисования
command-find = Найти текст
command-zoom_in = Увеличить
command-zoom_out = Уменьшить
command-actual_size = Масштаб 100%
command-fit_all = Показать всё
command-fit_selection = Показать выделенное
command-full_screen = Во весь экран
command-toggle_theme = Светлая или тёмная тема
command-paper = Бумага и фон…
command-plain_paper = Чистая бумага
command-dotted_paper = Бумага в точку
command-squared_paper = Бумага в клетку
command-ruled_paper = Бумага в линейку
command-snap_to_grid = Привязка к сетке
command-hide_panels = Скрыть или показать панели
command-layers = Слои
command-menu = Главное меню
command-context_menu = Контекстное меню
command-palette = Найти команду
command-settings = Настройки
command-help = Справка
command-new = Новая доска
command-open = Открыть…
command-library = Библиотека
command-recent = Недавние доски
command-search_boards = Поиск по всем доскам
command-new_from_template = Новая доска из шаблона…
command-save_as_template = Сохранить как шаблон…
command-next_tab = Следующая вкладка
command-previous_tab = Предыдущая вкладка
command-move_tab_right = Сдвинуть вкладку вправо
command-move_tab_left = Сдвинуть вкладку влево
command-close_tab = Закрыть вкладку
command-name = Назвать доску…
command-save_copy = Копия без истории…
command-history = История
command-clear_history = Очистить историю…
command-insert_image = Вставить изображение…
command-export = Экспорт…
command-quit = Выйти
command-debug_overlay = Панель отладки
command-pause = Пауза или продолжение
command-step = Выполнить один шаг
command-slow_motion = Замедление

button-ok = ОК
button-cancel = Отмена
button-close = Закрыть
button-done = Готово
button-open = Открыть
button-save = Сохранить
button-replace = Заменить
button-save-elsewhere = Сохранить как…
button-edit-copy = Править копию…
button-resume = Продолжить
button-change = Изменить
button-quit-now = Выйти сразу
button-stay = Не выходить
button-open-earlier = Открыть ту доску
button-start-afresh = Начать заново
button-open-mine = Открыть мою версию

status-saved = Сохранено
status-saving = Сохранение…
status-failing = Не сохранено
status-view-only = Просмотр
status-scratch = Черновик
more-tools = Другие инструменты
tab-close = Закрыть «{ $name }»
tabs-all = Все вкладки
preset-tooltip =
    { $command }
    Удерживайте, чтобы сохранить здесь текущее перо
show-panels = Показать панели
back-to-content = К содержимому
welcome-title = Добро пожаловать в Inkfield
welcome-text = Начните рисовать в любом месте. Всё сохраняется автоматически.
welcome-open = Открыть PDF, заметки или схему
hint-draw = Рисуйте где угодно
hint-saved = Всё сохраняется автоматически
hint-keys = Перемещение: тяните, удерживая Space  ·  Справка: { $help }

menu-back = Назад
menu-pages = Страницы и слайды
menu-this-page = Эта страница
menu-templates = Шаблоны
menu-edit = Правка
menu-view = Вид
menu-shapes = Другие фигуры
menu-geometry = Геометрия
menu-teach = Урок
menu-arrange = Расположение
palette-query = Введите команду
palette-no-match = Такой команды сейчас нет
find-query = Найти текст
find-reading = Чтение…
find-no-match = Не найдено
find-position = { $number } из { $count }
find-previous = Предыдущее совпадение
find-next = Следующее совпадение

library-title = Библиотека
library-all = Все
library-pins = Избранное
library-folders = Папки
library-search = Поиск
library-templates = Шаблоны
library-filter-hint = Фильтр по имени или дате
library-search-hint = Поиск по тексту всех досок
library-template-hint = Фильтр по имени
library-by-date = Сначала новые
library-by-name = По имени
library-new-folder = Новая папка
library-date = %d.%m.%Y, %H:%M
library-date-keywords = %A %-d %B %Y-%m-%d %d.%m.%Y
library-open = Открыта
library-damaged = Повреждена
library-count =
    { $count ->
        [one] { $count } доска
        [few] { $count } доски
        [many] { $count } досок
       *[other] { $count } доски
    }
library-results =
    { $count ->
        [one] { $count } результат
        [few] { $count } результата
        [many] { $count } результатов
       *[other] { $count } результата
    }
library-first-results = Первые результаты: { $count }
library-reading =
    { $count ->
        [one] Ещё читается { $count } доска
        [few] Ещё читаются { $count } доски
        [many] Ещё читаются { $count } досок
       *[other] Ещё читается { $count } доски
    }
library-empty = Здесь появятся доски, которые вы откроете или на которых будете рисовать.
library-empty-folder = В этой папке нет досок.
library-no-pins = Добавьте доску в избранное через её меню, и она всегда будет вверху.
library-no-match = Нет досок с таким именем или датой.
library-search-inside = Искать внутри досок
library-search-advice = Ищет в названиях, тексте, PDF, речи и рукописных записях.
library-template-advice = Выберите шаблон для новой доски. Любую доску можно сделать шаблоном: пункт «Шаблоны» в главном меню.
library-menu = Ещё
library-pin = В избранное
library-unpin = Убрать из избранного
library-rename = Переименовать…
library-move = Переместить в…
library-show = Показать в папке
library-trash = Удалить в корзину
library-edit-template = Изменить шаблон
library-unlist = Убрать из библиотеки
library-rename-title = Переименовать «{ $name }»
library-move-title = Переместить «{ $name }» в
library-template-title = Сохранить как шаблон
library-renamed = Имя «{ $name }» изменено на «{ $to }»
library-moved = Перемещено в «{ $to }»: «{ $name }»
library-duplicated = Создана копия «{ $name }»
library-trashed = Удалено в корзину: «{ $name }»
library-restored = Восстановлено: «{ $name }»
library-folder-made = Создана папка «{ $name }»
library-folder-removed = Удалена папка «{ $name }»
library-pinned = Доска «{ $name }» добавлена в избранное
library-unpinned = Доска «{ $name }» убрана из избранного
library-listed = Доска «{ $name }» снова в библиотеке
library-unlisted = Доска «{ $name }» убрана из библиотеки. Её файлы остались на месте.
library-failed = «{ $name }»: { $cause }
template-lined = В линейку
template-music = Ноты
template-isometric = Изометрия
template-a4 = Страницы A4
template-letter = Страницы Letter
template-slides = Слайды 16:9
template-has-pages = Страницы по мере работы
template-is-endless = Бумага без краёв

shapes-query = Найти фигуру
shapes-name-title = Добавить в библиотеку фигур

paper-title = Бумага
paper-background = Фон
background-theme = Как в теме
background-white = Белый
background-cream = Кремовый
background-grey = Серый
background-blue = Бледно-голубой
background-green = Зелёная доска
background-navy = Тёмно-синий
background-black = Чёрный

style-color = Цвет
style-stroke = Обводка
style-note = Стикер
style-line = Стиль
style-arrow = Путь и концы
style-text-color = Цвет текста
style-font = Шрифт
style-format = Формат
style-shape = Сменить фигуру
style-clips = Обрезать содержимое
style-width = Толщина
style-pixels = { $number } пкс
style-opacity = Непрозр.
style-font-size = Кегль
style-fill = Заливка
style-fill-color = Заливка: { $color }
style-note-color = Цвет бумаги: { $color }
style-sketchy = От руки
style-rounded = Скруглить углы
style-bold = Жирный
style-italic = Курсив
style-start-head = Наконечник в начале
style-end-head = Наконечник в конце
style-more = Ещё
color-any = Любой цвет
color-type = Ввести цвет
color-pick = Взять цвет с доски
color-recent = Недавние
color-black = Чёрный
color-grey = Серый
color-blue = Синий
color-light-blue = Голубой
color-red = Красный
color-pink = Розовый
color-green = Зелёный
color-light-green = Светло-зелёный
color-orange = Оранжевый
color-yellow = Жёлтый
color-violet = Фиолетовый
color-brown = Коричневый
fill-none = Без заливки
fill-yellow = жёлтый
fill-orange = оранжевый
fill-pink = розовый
fill-green = зелёный
fill-blue = голубой
fill-violet = фиолетовый
fill-white = белый
fill-grey = серый
fill-teal = бирюзовый
fill-strong-blue = ярко-синий
fill-dark = тёмный
pattern-solid = Сплошная заливка
pattern-hatched = Штриховка
pattern-cross-hatched = Перекрёстная штриховка
dash-solid = Сплошная линия
dash-dashed = Штриховая
dash-dotted = Пунктирная
route-straight = Прямая
route-curved = Кривая
route-elbow = Уступом
head-none = Без наконечника
head-arrow = Открытая стрелка
head-triangle = Треугольник
head-hollow-triangle = Полый треугольник
head-bar = Черта
head-dot = Точка
head-hollow-dot = Полая точка
head-diamond = Ромб
head-hollow-diamond = Полый ромб
head-crows-foot = Воронья лапка
head-exactly-one = Ровно один
head-zero-or-one = Ноль или один
head-one-or-many = Один или много
head-zero-or-many = Ноль или много
head-cross = Крест
font-sans = Гротеск
font-serif = Антиква
font-mono = Моно
font-hand = От руки
font-more = Ещё…
text-align-start = Текст к началу строки
text-align-centre = Текст по центру
text-align-end = Текст к концу строки
paper-plain = Чистая
paper-dotted = Точки
paper-squared = Клетка
paper-ruled = Линейка
eraser-size = Размер
eraser-title = Стирать
eraser-whole = Штрихи целиком
eraser-part = Только задетое

symbols-basic = Основы
symbols-letters = Буквы
symbols-calculus = Анализ
symbols-greek = Греч.
symbols-sets = Множ.
formula-left = Влево
formula-right = Вправо
formula-next = Следующее поле   Tab
formula-erase = Backspace
formula-runaway = Макрос зациклен или раскрывается в слишком большой текст.
formula-too-deep = В формуле слишком глубокая вложенность.
formula-too-large = Формула слишком велика для отображения.
formula-too-long = Формула вмещает не более { $kilobytes } КБ кода LaTeX.
picker-font = Найти шрифт
picker-language = Найти язык
picker-no-match = Ничего не найдено
language-choose = Язык…
language-none = Простой текст
table-row = Строка
table-column = Столбец
link-query = Веб-адрес или слова с этой доски
link-help = Введите или вставьте адрес, например example.org
link-places = На этой доске
link-place = Объект на этой доске
link-edit = Изменить ссылку
link-remove = Удалить ссылку
link-confirm-title = Открыть эту ссылку?
link-confirm-text = Это не веб-адрес и не адрес почты, поэтому ссылка может открыть файл или запустить программу: { $url }

layer-add = Новый слой
layer-rename = Переименовать слой
layer-raise = Поднять слой
layer-lower = Опустить слой
layer-take-selection = Перенести выделенное на этот слой
layer-delete = Удалить слой с содержимым
layer-hide = Скрыть слой
layer-show = Показать слой
layer-lock = Заблокировать слой
layer-unlock = Разблокировать слой

page-number = Страница { $number }
page-position =
    { $kind ->
        [page] Стр. { $number } из { $count }
       *[other] Фрейм { $number } из { $count }
    }
page-ranges = 1-3, 7
page-ranges-wrong = Введите номера страниц, например 1-3, 7
sidebar-pages = Страницы
sidebar-outline = Оглавление
sidebar-no-pages = На этой доске пока нет страниц
sidebar-no-outline = В PDF на этой доске нет оглавления
sidebar-entry = { $title }   Стр. { $number }
insert-blank-title = Вставить пустую страницу
insert-pdf-title = Вставить страницы из { $name }
insert-range = Страницы (всего { $count })
insert-no-such-page = В PDF нет страницы { $number }
insert-size = Размер
insert-paper = Бумага
insert-position = Положение
insert-at-start = В начало
insert-before = Перед стр. { $number }
insert-after = После стр. { $number }
insert-at-end = В конец
insert-count =
    { $count ->
        [one] Будет вставлена { $count } страница
        [few] Будут вставлены { $count } страницы
        [many] Будет вставлено { $count } страниц
       *[other] Будет вставлено { $count } страницы
    }
insert-submit = Вставить
size-same = Как у этой
size-a3 = A3
size-a4 = A4
size-a5 = A5
size-letter = Letter
size-legal = Legal
size-wide = 16:9
size-portrait = Книжная
size-landscape = Альбомная
ruling-lined = С полями
ruling-isometric = Изометрия
ruling-isometric-dots = Изометр. точки
ruling-staves = Ноты
password-title = Пароль
password-text = Файл { $name } защищён паролем.
password-field = Пароль
password-wrong = Неверный пароль.
password-note = Пароль не сохраняется. Доска и экспортированные из неё файлы будут открываться без него.
print-title = Печать
print-text =
    { $count ->
        [one] В натуральную величину доска займёт примерно { $count } лист A4.
        [few] В натуральную величину доска займёт примерно { $count } листа A4.
        [many] В натуральную величину доска займёт примерно { $count } листов A4.
       *[other] В натуральную величину доска займёт примерно { $count } листа A4.
    }
print-too-large = Эту доску нельзя напечатать в натуральную величину: { $cause }.
print-fit = На один лист
print-tile = Разбить на листы
banner-print-warning = Замечание о печати: { $warning }
error-print = Не удалось напечатать: { $cause }

replay-play = Воспроизвести   Space
replay-pause = Пауза   Space
replay-step-back = На объект назад   Left
replay-step-forward = На объект вперёд   Right
replay-position = Перемотка
replay-slower = Медленнее   Down
replay-faster = Быстрее   Up
replay-loop = По кругу   L
replay-follow = Следовать за пером   F
replay-end = Завершить повтор   Escape

history-earlier = На правку назад   Left
history-later = На правку вперёд   Right
history-position = Правка { $done } из { $total }
history-now = Сейчас
history-start = В начале
history-restore = Вернуть
history-save-copy = Сохранить эту версию как копию…
history-end = Закрыть историю   Escape
clear-history-title = Очистить историю этой доски?
clear-history-text = Всё стёртое или изменённое будет навсегда удалено из файла, и прежние действия нельзя будет отменить. Сама доска не изменится.
clear-history-confirm = Очистить историю
slideshow-previous = Предыдущий слайд
slideshow-next = Следующий слайд
slideshow-add = Добавить пустую страницу
slideshow-more = Ещё
slideshow-fold = Свернуть панель
slideshow-unfold = Показать панель
slideshow-end = Завершить презентацию   Escape
slides-title = Порядок слайдов
slides-earlier = Раньше: { $name }
slides-later = Позже: { $name }

prompt-name = Имя
prompt-name-refused = Не подходит: { $cause }.
prompt-page-title = Перейти к странице
prompt-page-number = Номер страницы
prompt-color = #1971c2 или teal
replace-title = Заменить этот файл?
replace-text = Файл { $path } уже существует. Его содержимое будет потеряно.
unsaved-title = Доска не сохранена
unsaved-text = Последние изменения не записаны в файл: { $cause }. Если уйти сейчас, они пропадут.
unsaved-discard = Не сохранять

file-title-open = Открыть доску
file-title-image = Вставить изображение
file-title-pdf = Вставить PDF
file-title-shapes = Импорт библиотеки Excalidraw
file-title-rename = Назвать доску
file-title-copy = Сохранить копию
file-name = Имя или путь
file-in-folder = В папке { $path }
file-up = Вверх
file-missing = Не найдено: { $path }
file-missing-folder = Нет папки { $path }
file-filter-readable = Файлы, которые читает Inkfield
file-filter-all = Все файлы
file-filter-extension = Файлы .{ $extension }

export-title = Экспорт
export-submit = Экспорт…
export-drawing = Отрисовка…
export-picture = Картинка
export-replay = Повтор
export-editable = Для правки
export-inkfield-svg = Inkfield (SVG)
export-scope = Область
export-board = Вся доска
export-selection = Выделенное
export-container =
    { $kind ->
        [page] Эта страница
       *[frame] Этот фрейм
    }
export-some =
    { $kind ->
        [page] Выбор страниц
       *[other] Выбор фреймов
    }
export-margins = Поля
export-margins-keep = С заметками на полях
export-margins-crop = По краю страницы
export-ink = Штрихи
export-ink-flat = Часть страницы
export-ink-annotations = Изменяемые аннотации
export-summary = { $what }: сохранение в файл .{ $extension }
export-summary-board = Вся доска
export-summary-selection =
    { $count ->
        [one] { $count } выделенный объект
        [few] { $count } выделенных объекта
        [many] { $count } выделенных объектов
       *[other] { $count } выделенного объекта
    }
export-summary-pages =
    { $kind ->
        [page] Страницы { $ranges }
       *[other] Фреймы { $ranges }
    }
export-summary-container =
    { $kind ->
        [page] Эта страница
       *[other] Этот фрейм
    }
export-impossible = Экспорт невозможен: { $cause }
export-scale = Масштаб
export-background = Фон
export-paper = Бумага
export-transparent = Прозрачный
export-pages = Страницы
export-page-each =
    { $kind ->
        [page] По одной на страницу
       *[frame] По одной на фрейм
    }
export-one-page = Всё на одной
export-speed = Скорость
export-frame-rate = Кадров/с
export-width = Ширина
export-width-auto = Авто

settings-title = Настройки
settings-shortcuts = Сочетания клавиш можно изменить в файле settings.toml в папке настроек Inkfield.
settings-unknown-command = нет команды с именем «{ $name }»
setting-theme = Тема
theme-system = Авто
theme-light = Светлая
theme-dark = Тёмная
setting-scale = Размер интерфейса
scale-system = Авто
scale-100 = 100%
scale-150 = 150%
scale-200 = 200%
setting-paper = Бумага новых досок
setting-wheel = Колесо мыши
wheel-pans = Сдвиг
wheel-zooms = Масштаб
setting-smoothing = Сглаживание
setting-pressure = Нажим пера
pressure-soft = Мягкий
pressure-even = Средний
pressure-firm = Жёсткий
setting-predict-ink = Рисовать, чуть опережая перо
setting-hold-to-shape = Задержка пера создаёт фигуру
setting-snap-to-items = Привязка к другим объектам
setting-snap-to-grid = Привязка к сетке
setting-dark-pages = Тёмные страницы в тёмной теме
setting-minimap = Показывать мини-карту
setting-reduced-motion = Меньше анимации
setting-high-contrast = Высокий контраст
setting-language = Язык
language-system = Системный
language-machine-translated = машинный перевод

help-title = Клавиши и жесты
section-tools = Инструменты
section-gestures = Жесты
section-edit = Правка
section-text = Текст и таблицы
section-teaching = Страницы и урок
section-view = Вид
section-boards = Доски
section-debug = Отладка
gesture-shape = Штрих в фигуру
gesture-shape-how = Задержать перо
gesture-text = Ввод и правка текста
gesture-text-how = Двойной щелчок
gesture-connect = Связанная копия
gesture-connect-how = Ctrl+стрелки
gesture-next-box = Следующий блок
gesture-next-box-how = Alt+стрелки или Tab
gesture-pan = Сдвиг доски
gesture-pan-how = Колесо или Space+тянуть
gesture-zoom = Масштаб
gesture-zoom-how = Ctrl+колесо или щипок
gesture-straight = Прямая линия
gesture-straight-how = Shift+рисовать
gesture-presets = Пресеты пера
gesture-presets-how = От 1 до 9
gesture-extend = Добавить к выделению
gesture-extend-how = Shift+щелчок
gesture-copy = Перетащить копию
gesture-copy-how = Alt+тянуть
gesture-proportions = Сохранять пропорции
gesture-proportions-how = Shift+растянуть
gesture-no-snap = Тянуть без привязки
gesture-no-snap-how = Ctrl+тянуть
gesture-nudge = Сдвинуть
gesture-nudge-how = Стрелки
gesture-pen-erase = Стирать пером
gesture-pen-erase-how = Первая кнопка
gesture-pen-pan = Сдвиг доски пером
gesture-pen-pan-how = Вторая кнопка
gesture-undo = Отмена касанием
gesture-undo-how = Двумя пальцами

toast-layer-hidden = Слой «{ $name }» скрыт. Выберите для рисования другой.
toast-layer-locked = Слой «{ $name }» заблокирован. Выберите для рисования другой.
toast-layer-deleted = Слой и его штрихи удалены. Команда «Отменить» вернёт их.
toast-no-pdf-text = На этой странице нет текста PDF для выделения
toast-flowed = Всё, что не поместилось, перенесено на новую страницу { $number }
toast-nothing-to-print = Нечего печатать
toast-preparing-print = Подготовка к печати…
toast-printed = Отправлено на принтер
toast-print-in-viewer = В этой среде нет диалога печати: печатайте из программы просмотра PDF
toast-page-deleted = Страница удалена со всем, что было на ней и рядом. Команда «Отменить» всё вернёт.
toast-no-pages = На этой доске нет страниц или фреймов
toast-edit-refused = Это невозможно: { $cause }
toast-table-too-large = Наибольшее число ячеек в таблице: { $cells }
toast-nothing-to-link = Выделите текст или объект для ссылки
toast-link-copied = Ссылка скопирована. Вставьте её в ссылку другого объекта.
toast-link-leads-nowhere = Объекта, к которому ведёт ссылка, нет на доске
toast-link-not-opened = Ни одна программа не смогла открыть ссылку: { $cause }
toast-text-too-long = Один текст вмещает не более { $kilobytes } КБ
toast-nothing-to-paste = В буфере обмена нет ничего, что Inkfield может вставить
toast-paste-warning = Замечание о вставке: { $warning }
toast-preset-saved = Перо сохранено как пресет { $number }
toast-locked = Объект заблокирован. Разблокировать его можно в контекстном меню.
toast-style-copied = Стиль скопирован
toast-copied-png = Скопировано как PNG
toast-copied-svg = Скопировано как SVG
toast-diagram-not-pasted = Схема не вставлена: { $cause }
toast-shape-saved = Фигура «{ $name }» добавлена в библиотеку фигур
toast-shapes-imported =
    { $count ->
        [one] В библиотеку добавлена { $count } фигура
        [few] В библиотеку добавлены { $count } фигуры
        [many] В библиотеку добавлено { $count } фигур
       *[other] В библиотеку добавлено { $count } фигуры
    }
toast-grid-snap-on = Привязка к сетке включена
toast-grid-snap-off = Привязка к сетке выключена
toast-panels-hidden = Вернуть панели можно кнопкой, которая появляется в левом верхнем углу
toast-no-history = У этой доски пока нет истории
toast-restored = Восстановлено. Команда «Отменить» вернёт последнюю версию.
toast-history-cleared = История очищена
toast-nothing-to-replay = Пока нечего воспроизводить
toast-no-slides = Фреймов или страниц для слайдов нет, поэтому показана вся доска
toast-nothing-to-export = Доска пуста, экспортировать нечего
toast-still-exporting = Экспорт { $name } ещё идёт
toast-exported = Экспортировано: { $path }
toast-export-cancelled = Экспорт отменён
toast-copy-saved = Копия сохранена как { $path }
toast-saving-to = Сохранение в { $path }
toast-same-board = Это файл текущей доски, и она сохраняется сама
toast-saved-in-place = Этот файл сохраняется автоматически. Переименовать его можно в библиотеке.
toast-template-saved = Шаблон «{ $name }» сохранён
toast-reloaded = Доска «{ $name }» изменилась на диске и загружена заново
toast-no-file-manager = Не удалось запустить файловый менеджер: { $cause }
toast-still-opening = Доска ещё открывается
toast-dialog-open = Сначала закройте окно выбора файла

task-opening = Открытие { $name }
task-exporting = Экспорт { $name }
task-cancel = Прервать
banner-more = и ещё { $count }
banner-not-saved = Не сохранено: { $cause }. Ваша работа на месте, и Inkfield продолжает попытки.
banner-in-use = Эта доска открыта в другом окне, поэтому здесь её можно только просматривать.
banner-read-only = Эта доска доступна только для чтения, поэтому её можно только просматривать.
banner-file-deleted = Файл { $lost } был удалён или перемещён, пока был открыт. Ничего не потеряно: теперь доска сохранена как { $path }.
banner-file-replaced = Файл { $lost } был заменён, пока был открыт. Ваша работа цела: теперь доска сохранена как { $path }.
banner-stale-log = После сбоя остались несохранённые изменения от другой версии этой доски. Они не применены и хранятся в { $path }.
banner-damaged = Файл { $path } повреждён: { $cause }. Уцелевшая часть открыта здесь как новая доска, а повреждённый файл не изменён.
banner-partial = Работа Inkfield прервалась до полной записи этой доски, поэтому здесь только то, что вы нарисовали за это время. Чтобы получить остальное, снова откройте исходный файл.
banner-stand-in = На этой доске только то, что вы нарисовали, пока открывалась другая. Та не изменилась: снова откройте её из библиотеки.
banner-not-migrated = Эта доска создана в старой версии Inkfield, и преобразовать её не удалось: { $cause }.
banner-placeholders =
    { $count ->
        [one] { $count } объект требует более новой версии Inkfield. Такие объекты показаны перечёркнутыми рамками и сохраняются как есть.
        [few] { $count } объекта требуют более новой версии Inkfield. Они показаны перечёркнутыми рамками и сохраняются как есть.
        [many] { $count } объектов требуют более новой версии Inkfield. Они показаны перечёркнутыми рамками и сохраняются как есть.
       *[other] { $count } объекта требуют более новой версии Inkfield. Они показаны перечёркнутыми рамками и сохраняются как есть.
    }
banner-content-warning = Замечание Inkfield: { $warning }
banner-export-warning = Замечание об экспорте { $name }: { $warning }
banner-import-warning = Замечание об импорте: { $warning }
banner-drawn-while-loading = То, что вы нарисовали во время загрузки доски, сохранено не в ней, а в библиотеке.
banner-earlier-board = Вы уже делали пометки в этом файле. Они на доске «{ $name }».
banner-both-changed = Файл { $path } изменился на диске, когда в нём были и ваши изменения. Теперь на доске содержимое файла, а ваша версия сохранена как { $kept }.
banner-in-place-missing = Файл { $path } удалён или перемещён. Он будет записан снова, если вы измените доску.
banner-in-place-unreadable = Файл { $path } изменился на диске и не читается: { $cause }. Inkfield не будет его перезаписывать и загрузит заново после исправления.
banner-in-place-partly-read = Замечание о чтении { $path }: { $warning }. Inkfield не будет перезаписывать файл, пока это не исправлено.
banner-no-embedded-board = В файле { $path } нет доски, поэтому он импортирован как изображение и не будет изменён.
cause-in-file = не удаётся записать { $path }: { $cause }
cause-busy = доска открыта и ещё не сохранена
banner-input-log-stopped = Ввод больше не записывается: { $cause }
banner-paused = Пауза. { $resume } — продолжить, { $step } — выполнить один шаг.
banner-slow-motion = Замедление: скорость { $speed }×. Изменить — { $key }.
banner-quitting = Inkfield закроется, когда завершит начатые вами задачи.
error-open = Не удаётся открыть { $path }: { $cause }
error-write = Не удаётся записать { $path }: { $cause }
error-insert = Не удаётся вставить { $path }: { $cause }
error-paste = Не удаётся вставить изображение: { $cause }
error-job = Сбой фоновой задачи: { $cause }
error-clipboard = Ничего не вставлено: { $cause }.
error-history = Не удаётся прочитать историю: { $cause }.
error-rescued = Доска не сохранена: { $cause }. Вместо этого она записана в { $path }.
error-not-saved = Последние изменения доски не удалось сохранить нигде: { $cause }.

debug-frame-rate = Кадров в секунду
debug-update-rate = Обновлений в секунду
debug-updates-per-frame = Обновлений на кадр
debug-update = Обновление
debug-render = Отрисовка
debug-draw-calls = Вызовы отрисовки
debug-triangles = Треугольники
debug-updates = Всего обновлений
debug-alpha = Альфа
debug-accumulator = Накопитель
debug-dropped = Пропущено
debug-items = Объекты
debug-zoom = Масштаб
debug-device = Устройство
debug-pressure = Нажим
debug-tilt = Наклон
debug-sample-rate = Отсчётов в секунду
debug-latency = От ввода до показа
debug-no-device = пока нет
debug-touch = касание
debug-mouse = мышь
debug-none = нет

plot-functions = Изменить функции
plot-color = Сменить цвет этой кривой
plot-x-range = Диапазон x
plot-y-range = Диапазон y
plot-range = { $low } … { $high }
plot-zoom-in = Сузить диапазоны вдвое
plot-zoom-out = Расширить диапазоны вдвое
plot-left = Показать больше слева
plot-right = Показать больше справа
plot-up = Показать больше сверху
plot-down = Показать больше снизу
plot-pi = Деления, кратные π
plot-grid = Сетка
plot-number-line = Числовая прямая
plot-hint = По одной функции в строке, например 2x+1 или sin x. Без функций оси останутся пустыми.
plot-next = Следующая функция
prompt-range = -5 to 5 или 0 to 2pi
function-missing-value = Здесь не хватает числа, x или функции.
function-unknown-name = «{ $name }» — это не x, pi, e и не функция.
function-unexpected = Символ «{ $character }» здесь лишний.
function-unclosed = Скобка «{ $bracket }» не закрыта.
function-too-complex = Слишком глубокая вложенность или превышен предел числа символов: { $characters }.
function-too-many = Наибольшее число функций на графике: { $count }.

measure-centimetres = { $number } см
measure-inches = { $number } дюйм.
measure-squares = { $number } кл.
unit-centimetres = см
unit-inches = дюймы
unit-squares = клетки
toast-no-angle = Коснитесь внутри угла, рядом с точкой, где сходятся две его прямые
toast-no-side = Коснитесь прямой линии или стороны фигуры
latch-pen-shift = Рисовать прямые линии, как с Shift
latch-line-shift = Шаг угла 15°, как с Shift
latch-shape-shift = Рисовать квадраты и круги, как с Shift
latch-shape-alt = Рисовать от центра, как с Alt
latch-select-shift = Добавлять к выделению, сохранять ось или пропорции, как с Shift
latch-select-alt = Тянуть копию или менять размер от центра, как с Alt
latch-ctrl = Без привязки и присоединения, как с Ctrl

audience-title = Inkfield – Зрители
audience-live = Зрители: эфир
audience-frozen = Зрители: стоп-кадр
audience-blank = Зрители: пусто
audience-close = Закрыть окно для зрителей
toast-no-audience = Окно для зрителей не открыто
error-audience = Не удаётся показать окно для зрителей: { $cause }
timer-start = Пуск или пауза
timer-reset = Начать заново
timer-less = На минуту меньше
timer-more = На минуту больше
timer-close = Закрыть таймер

command-record = Записать урок
command-pause_recording = Пауза или продолжение записи
command-recordings = Записи…
command-microphone = Микрофон…
command-listen = Слушать по касанию
command-play_from_here = Воспроизвести отсюда
name-recording = Запись { $number }
window-title-microphone = ● { $name } (микрофон включён) – Inkfield
recorder-recording = Запись
recorder-paused = Пауза
recorder-no-sound = Нет звука
recorder-stop = Остановить запись
microphone-title = Микрофон
microphone-default = Системный по умолчанию
microphone-on = Микрофон включён. Скажите что-нибудь: индикатор должен двигаться.
microphone-level = Уровень микрофона
microphone-failed = Этот микрофон недоступен: { $cause }
cause-unplugged = он был отключён
banner-no-microphone = Звук не записывается, так как микрофон недоступен: { $cause }. Запись доски продолжается.
banner-copy-lacks-recordings = В копии нет истории, а значит, и записей. Чтобы скопировать и их, выберите «Дублировать» в библиотеке.
button-try-again = Повторить
toast-recorded = Сохранено: «{ $name }» ({ $length }). Ищите в меню, в разделе «Записи».
toast-cannot-record = Для записи нужна доска, сохранённая в собственном файле. Сначала выберите «Сохранить копию».
toast-still-recording = Сначала остановите запись
toast-not-recording = Запись не идёт
toast-not-recorded = Это создано не во время записи
toast-nothing-to-cut = Перейдите к концу вырезаемого фрагмента, оставив хотя бы часть записи
toast-no-speaker = Не удаётся воспроизвести звук: { $cause }
error-record = Запись остановлена: { $cause }
error-play-recording = Не удаётся воспроизвести запись: { $cause }
error-transcribe = Не удалось создать субтитры: { $cause }
recordings-title = Записи
recordings-none = Запись сохраняет ваш голос вместе со всем, что вы пишете и показываете. Потом её можно обрезать, искать по ней и раздавать как видео или веб-страницу.
recordings-new = Новая запись
recordings-rename = Переименовать
recordings-export = Экспорт…
recordings-delete = Удалить
delete-recording-title = Удалить «{ $name }»?
delete-recording-text = Звук и субтитры будут удалены навсегда. Содержимое доски останется.
clear-history-recordings =
    { $count ->
        [one] { $count } запись доски воспроизводится из её истории и тоже будет удалена.
        [few] { $count } записи доски воспроизводятся из её истории и тоже будут удалены.
        [many] { $count } записей доски воспроизводятся из её истории и тоже будут удалены.
       *[other] { $count } записи доски воспроизводятся из её истории и тоже будут удалены.
    } Всё стёртое будет удалено навсегда. Чтобы поделиться доской без истории, лучше выберите «Сохранить копию».
lesson-follow = Следовать за учителем   F
lesson-captions = Субтитры
lesson-edit = Обрезка и монтаж
lesson-trim-start = Обрезать начало
lesson-trim-end = Обрезать конец
lesson-cut-from = Вырезать отсюда
lesson-cut-to = Вырезать { $from }–{ $to }
transcript-earlier = Предыдущие субтитры
transcript-later = Следующие субтитры
transcript-correct = Исправить субтитр
transcript-none = У этой записи пока нет субтитров.
transcript-no-speech = В этой записи не обнаружено речи.
transcript-waiting = Субтитры появятся здесь, когда будут готовы.
transcript-make = Создать субтитры
transcript-needs-model = Субтитры создаются на этом компьютере, и звук никуда не отправляется. Для этого нужна речевая модель Whisper от OpenAI, которая один раз загружается с huggingface.co.
transcript-download = Загрузить ({ $megabytes } МБ)
prompt-caption = Что было сказано
task-downloading-speech = Загрузка речевой модели
task-transcribing = Создание субтитров: { $name }
library-said-at = сказано на { $time }
export-recording = Запись
export-web-page = Веб-страница
player-play = Воспроизвести
player-pause = Пауза
player-position = Позиция
player-speed = Скорость
player-captions = Субтитры
player-chapters = Главы
player-follow = Следовать за учителем
player-full-screen = Во весь экран
player-board = Доска
player-no-sound = Этот браузер не может воспроизвести звук урока. Нужен более новый.

command-share = Поделиться…
command-join = Подключиться к общей доске…
command-follow = Следовать за ведущим
command-summon = Показать всем мой вид
command-stop_sharing = Закрыть общий доступ
menu-share = Общий доступ
status-shared = Общая
sharing-title = Поделиться доской
sharing-starting = Запуск…
sharing-not-shared = К этой доске нет общего доступа.
sharing-joined = Вы подключились к этой доске. Она хранится у ведущего, а вы можете сохранить свою копию.
sharing-edit-link = По этой ссылке любой может править
sharing-view-link = По этой ссылке любой может смотреть
sharing-copy = Копировать ссылку
sharing-code = Показать эту ссылку как QR-код
sharing-revoke = Отозвать эту ссылку
sharing-lock = Заблокировать доску: гости только смотрят
sharing-network-note = Люди в вашей сети могут открыть ссылку в браузере или в Inkfield. Соединение не зашифровано.
sharing-relay-note = Ссылку можно открыть откуда угодно в браузере или в Inkfield. Ретранслятор хранит доску, пока вы не закроете общий доступ.
sharing-use-relay = Через ретранслятор…
sharing-use-computer = С этого компьютера
sharing-people =
    { $count ->
        [one] { $count } человек
        [few] { $count } человека
        [many] { $count } человек
       *[other] { $count } человека
    }
sharing-connecting = Подключение…
sharing-offline = Не в сети
sharing-you = Вы
sharing-guest = Гость
sharing-host = Ведущий
sharing-editor = Редактор
sharing-viewer = Зритель
sharing-rename = Изменить своё имя
sharing-follow = Следовать за участником
sharing-stop-following = Перестать следовать
sharing-pen = Передать перо
sharing-remove = Отключить от доски
prompt-relay-title = Поделиться через ретранслятор
prompt-relay = Адрес ретранслятора, например https://relay.example.org
prompt-link-title = Подключиться к общей доске
prompt-link = Вставьте ссылку
revoke-title = Отозвать эту ссылку?
revoke-text = Все, кто пришёл по этой ссылке, будут отключены, и она перестанет работать. Взамен вы получите новую.
button-revoke = Отозвать
banner-offline = Вы не в сети: { $cause }. Можно продолжать работу: правки объединятся, когда связь восстановится.
banner-sharing-ended = У вас больше нет общего доступа к этой доске: { $cause }.
error-share = Не удаётся поделиться доской: { $cause }
error-stop-sharing = Ссылки на доску, возможно, ещё работают: { $cause }. Чтобы отключить их, снова откройте и закройте общий доступ.
toast-cannot-share = Сначала сохраните копию доски и поделитесь ею
toast-copied-share-link = Ссылка скопирована
toast-now-viewer = Теперь вы можете только смотреть
toast-now-editor = Теперь вы можете править
toast-summoned = Вы следуете за участником { $name }
toast-summoning = Все следуют за вами
toast-keeping-shared-board = Ваши правки не дошли до ведущего, поэтому копия сохраняется в вашей библиотеке
name-shared = Общая доска

command-next_panel = К следующей панели
command-previous_panel = К предыдущей панели
command-next_item = Выделить следующий объект
command-previous_item = Выделить предыдущий объект
command-connect = Соединить два объекта
toast-connect-from = Теперь выделите объект, к которому ведёт стрелка, и повторите команду
toast-nothing-to-connect = Сначала выделите фигуру, стикер или текст
gesture-place = Добавить объект инструмента
gesture-place-how = Enter
spoken-board = Доска
spoken-strokes =
    { $count ->
        [one] { $count } штрих
        [few] { $count } штриха
        [many] { $count } штрихов
       *[other] { $count } штриха
    }
spoken-image = Изображение
spoken-page = Страница
spoken-item = { $kind }: { $text }
spoken-connector = { $kind } от «{ $from }» к «{ $to }»
spoken-leads-to = Ведёт к: { $items }.
spoken-comes-from = Идёт от: { $items }.
spoken-locked = Заблокировано.
spoken-tools = Инструменты
spoken-title = Доска и меню
spoken-presets = Пресеты пера
spoken-zoom = Отмена и масштаб
spoken-style = Стиль
spoken-tabs = Вкладки
spoken-minimap = Мини-карта
spoken-panel = Панель
spoken-menu = Меню
spoken-hue = Тон
spoken-shade = Насыщенность и яркость
spoken-qr-code = QR-код ссылки

command-copy_as_text = Копировать как текст
command-convert_to_text = Преобразовать в текст
handwriting-not-searched = Рукописный текст не ищется
handwriting-download = Скачать ({ $megabytes } МБ)
handwriting-reading-boards = Досок с нераспознанным текстом: { $count }
handwriting-unsure = возможное совпадение
handwriting-install-title = Распознавание почерка
handwriting-install-text = Нужно один раз скачать { $megabytes } МБ. Записи распознаются на этом компьютере и не покидают его.
button-download = Скачать
task-downloading-handwriting = Загрузка модели почерка
task-reading-handwriting = Распознавание почерка
toast-no-handwriting = В выделении не распознано ни одного слова
toast-copied-text = Скопировано как текст
error-handwriting = Не удалось распознать почерк: { $cause }
export-handwriting = Почерк
export-not-searchable = Только штрихи
export-searchable = С поиском
