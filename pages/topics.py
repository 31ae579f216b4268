from pages.parts.header import header
from pages.parts.progress import watch
from pages.parts.view import current_view

view = current_view()
header(view, "Topics")
watch(view.results.job, view.results.predictions)
