#include "harness/experiment/reader/kernel_names.hpp"

#include <algorithm>
#include <map>

#include "harness/core/identifier.hpp"
#include "harness/core/nearest_word.hpp"
#include "harness/experiment/reader/array_reader.hpp"
#include "harness/experiment/reader/key.hpp"
#include "harness/experiment/user_names.hpp"

namespace opsweep::reader {
namespace {

Field* field_named(std::vector<Field>& fields, const std::string& key) {
  const auto found = std::ranges::find(fields, key, &Field::key);
  return found == fields.end() ? nullptr : &*found;
}

class Declarations {
 public:
  explicit Declarations(std::vector<Field>& fields) : fields_(fields) {}

  std::vector<Role> make() {
    if (Field* args = field_named(fields_, "args")) {
      *args = lift_from_list(*args);
    }
    if (Field* expect = field_named(fields_, "expect")) {
      std::vector<Field> choices = expect->items();
      for (Field& choice : choices) choice = with_types(choice);
      *expect = expect->is_list() ? expect->listing(choices) : choices.front();
    }
    for (const Field& field : fields_) {
      if (field.key.starts_with("args.") && std::ranges::count(scalars_, field.key) == 0) {
        field.refuse("`args` has no scalar of that name; " + suggest(field.key, scalars_));
      }
    }
    // In the place of `args`, since the order of the axes is the order of the cases.
    fields_.insert(std::ranges::find(fields_, "args", &Field::key), lifted_.begin(), lifted_.end());
    return roles_;
  }

 private:
  Field lift_from_list(const Field& list) {
    if (!list.is_list()) {
      list.refuse("expected a list, with an item for each of the kernel's parameters");
    }
    std::vector<Field> items = list.items();
    for (Field& item : items) item = lift_from(item);
    return list.listing(items);
  }

  Field lift_from(const Field& argument) {
    if (const Field* parts = argument.find("struct")) {
      return argument.with("struct", lift_from_list(*parts));
    }
    const Field* name = argument.find("name");
    if (name == nullptr) {
      return argument;
    }
    if (!is_identifier(name->scalar())) {
      name->refuse("a name is letters, digits and underscores, and starts with no digit");
    }
    if (!arguments_.emplace(lower_case(name->scalar()), argument).second) {
      name->refuse("the name is taken, whatever its letter case; {buffer: NAME} points into a buffer again");
    }
    return declares_buffer(argument) ? declare_buffer(argument, name->scalar())
                                     : declare_scalar(argument, name->scalar());
  }

  Field declare_buffer(const Field& buffer, const std::string& name) {
    const Field* use = buffer.find("use");
    const Field* fill = buffer.find("fill");
    const bool holds_data =
        fill != nullptr && lower_case(fill->value->text) != "zeros" && fill->value->text != "0";
    const bool is_input = use != nullptr ? use->choose({"input", "output"}, "use") == 0
                                         : holds_data && !is_expected(lower_case(name));
    if (is_input && fill == nullptr) {
      buffer.refuse("an input needs a `fill`");
    }
    roles_.push_back({.name = name, .kind = is_input ? Role::input : Role::output});
    const std::string key = "placement." + lower_case(name);
    if (const Field* placement = buffer.find("placement")) {
      if (field_named(fields_, key) != nullptr) {
        placement->refuse("repeated key; the buffer is placed both here and beside `args`");
      }
      lifted_.push_back(placement->under(key));
    }
    return buffer.without("placement");
  }

  Field declare_scalar(const Field& scalar, const std::string& name) {
    const std::string& key = scalars_.emplace_back("args." + name);
    const Field* value = scalar.find("value");
    const Field* type = scalar.find("type");
    Field* beside = field_named(fields_, key);
    if (type == nullptr || (value == nullptr && beside == nullptr)) {
      scalar.refuse(
          "a scalar needs `type` and `value`; a buffer needs `type` and `length`, or a `fill` that "
          "gives them");
    }
    if (beside == nullptr) {
      lifted_.push_back(typed(*value, *type).under(key));
    } else if (value == nullptr) {
      *beside = typed(*beside, *type);
    } else {
      beside->refuse("repeated key; the scalar has a value in `args` too");
    }
    return scalar.without("value");
  }

  bool is_expected(const std::string& buffer) {
    const Field* expect = field_named(fields_, "expect");
    return expect != nullptr && std::ranges::any_of(expect->items(), [&](const Field& one) {
             return one.find(buffer) != nullptr;
           });
  }

  [[nodiscard]] Field with_types(const Field& expect) const {
    Field result = expect;
    for (const Field& output : expect.value->fields) {
      const auto role =
          std::ranges::find(roles_, output.key, [](const Role& each) { return lower_case(each.name); });
      if (role == roles_.end()) {
        output.refuse("`expect` names buffers, and `args` has none of this name; " +
                      suggest(output.key, names_of(roles_)));
      }
      if (role->kind == Role::input) {
        output.refuse("this buffer has `use: input`, so the kernel may not write it");
      }
      const Field* type = arguments_.at(output.key).find("type");
      const bool names_kernel = output.find("entry") != nullptr || output.find("module") != nullptr;
      if (type != nullptr && !names_kernel && (!output.is_map() || holds_values(output))) {
        result = result.with(output.key, typed(output, *type));
      }
    }
    return result;
  }

  std::vector<Field>& fields_;
  std::vector<Field> lifted_;
  std::map<std::string, Field> arguments_;  ///< Those with a name, by that in lower case.
  std::vector<std::string> scalars_;        ///< Their keys.
  std::vector<Role> roles_;
};

}  // namespace

std::vector<Role> declare_kernel_names(std::vector<Field>& fields) { return Declarations(fields).make(); }

bool declares_buffer(const Field& argument) {
  return argument.find("length") != nullptr || argument.find("fill") != nullptr;
}

}  // namespace opsweep::reader
